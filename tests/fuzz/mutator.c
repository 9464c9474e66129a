/* Half of the mutations change one number, and the others are libFuzzer's own. Most of those break
 * the syntax of JSON or XML, or the lengths in a binary file, and so never reach the checks of
 * counts and indices. */
#include <glib.h>
#include <string.h>

#include "base/util.h"

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t max_size);

static int small_step(GRand *chance) {
    return g_rand_int_range(chance, 1, 5) * (g_rand_int(chance) % 3 ? 1 : -1);
}

/* Changes a 32-bit word that may be a count or an index, if a few tries find one. */
static void change_word(uint8_t *bytes, size_t size, GRand *chance) {
    uint32_t word = UINT32_MAX;
    size_t at = 0;
    for (int tries = 0; tries < 16 && word > UINT16_MAX; tries++) {
        at = g_rand_int(chance) % (size / sizeof word) * sizeof word;
        memcpy(&word, bytes + at, sizeof word);
    }
    word += (uint32_t)small_step(chance);
    memcpy(bytes + at, &word, sizeof word);
}

/* Changes a run of digits. Returns the new size, or 0 if it has changed nothing. */
static size_t change_digits(uint8_t *bytes, size_t size, size_t max_size, GRand *chance) {
    static const char *const edges[] = {
        "-1",         "255",        "256",        "65535", "65536", "0.5",   "1e-40",
        "2147483647", "2147483648", "4294967295", "1e300", "3e38",  "1e999", "9223372036854775807"};
    size_t start = g_rand_int(chance) % size, end;
    while (start < size && !g_ascii_isdigit(bytes[start]))
        start++;
    uint64_t old = 0;
    for (end = start; end < size && g_ascii_isdigit(bytes[end]); end++)
        old = 10 * old + bytes[end] - '0';
    char number[32];
    if (g_rand_boolean(chance))
        text_format(number, sizeof number, "%jd", (intmax_t)(old + small_step(chance)));
    else
        text_format(number, sizeof number, "%s", edges[g_rand_int(chance) % COUNT_OF(edges)]);
    size_t length = strlen(number), new_size = start + length + size - end;
    if (start == size || new_size > max_size)
        return 0;
    memmove(bytes + start + length, bytes + end, size - end);
    memcpy(bytes + start, number, length);
    return new_size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t max_size, unsigned seed) {
    g_autoptr(GRand) chance = g_rand_new_with_seed(seed);
    if (size < sizeof(uint32_t) || size > max_size || g_rand_boolean(chance))
        return LLVMFuzzerMutate(bytes, size, max_size);
    if (memchr(bytes, '\0', size)) {
        change_word(bytes, size, chance);
        return size;
    }
    size_t new_size = change_digits(bytes, size, max_size, chance);
    return new_size ? new_size : LLVMFuzzerMutate(bytes, size, max_size);
}
