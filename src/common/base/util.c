#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory) {
    if (!memory) {
        fputs("kmspin: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *alloc_zeroed(size_t count, size_t size) {
    return or_abort(calloc(MAX_OF(count, 1), size));
}

void *alloc_resized(void *memory, size_t count, size_t size) {
    return or_abort(reallocarray(memory, MAX_OF(count, 1), size));
}

char *text_duplicate(const char *text) {
    return or_abort(strdup(text));
}

PRINTF_LIKE(3, 0)
static bool format_list(char *out, size_t size, const char *format, va_list args) {
    int length = vsnprintf(out, size, format, args);
    return length >= 0 && (size_t)length < size;
}

bool text_format(char *out, size_t size, const char *format, ...) {
    va_list args;
    va_start(args, format);
    bool fitted = format_list(out, size, format, args);
    va_end(args);
    return fitted;
}

bool text_append(char *out, size_t size, const char *format, ...) {
    size_t used = strlen(out);
    va_list args;
    va_start(args, format);
    bool fitted = format_list(out + used, size - used, format, args);
    va_end(args);
    return fitted;
}

bool text_has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

/* The length of the printable UTF-8 character at s, or 0. mbrtowc() would need a UTF-8 locale,
 * which a service on a small system does not have. */
static int printable_length(const unsigned char *s) {
    if (s[0] < 0x80)
        return s[0] >= ' ' && s[0] != 0x7f;
    int length = s[0] >= 0xf8 ? 0 : s[0] >= 0xf0 ? 4 : s[0] >= 0xe0 ? 3 : s[0] >= 0xc0 ? 2 : 0;
    uint32_t code = s[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((s[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (s[i] & 0x3fU);
    }
    static const uint32_t lowest[] = {0, 0, 0xa0, 0x800, 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

void text_make_printable(char *text) {
    while (*text) {
        int length = printable_length((const unsigned char *)text);
        if (length == 0)
            *text = '?';
        text += MAX_OF(length, 1);
    }
}

bool text_is_printable(const char *text) {
    for (int length; *text; text += length)
        if ((length = printable_length((const unsigned char *)text)) == 0)
            return false;
    return true;
}

size_t text_count_characters(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    return hash;
}

uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_bytes(hash, text, strlen(text) + 1);
}

double eased(double share) {
    share = CLAMP_TO(share, 0, 1);
    return share * share * (3 - 2 * share);
}
