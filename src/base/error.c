#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_ARGUMENTS(text, format)                                                             \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        vsnprintf(text, sizeof(text), format, args);                                               \
        va_end(args);                                                                              \
        text_make_printable(text);                                                                 \
    } while (0)

bool error_set(struct error *err, const char *format, ...) {
    FORMAT_ARGUMENTS(err->text, format);
    err->code = 0;
    return false;
}

bool error_system(struct error *err, int code, const char *format, ...) {
    FORMAT_ARGUMENTS(err->text, format);
    text_append(err->text, sizeof err->text, ": %s", strerror(code));
    err->code = code;
    return false;
}

bool error_prefix(struct error *err, const char *format, ...) {
    char text[ERROR_TEXT_SIZE];
    FORMAT_ARGUMENTS(text, format);
    text_append(text, sizeof text, ": %s", err->text);
    text_make_printable(text); /* a cut can split a character */
    memcpy(err->text, text, sizeof text);
    return false;
}

bool problems_add(struct problems *problems, const char *format, ...) {
    char text[ERROR_TEXT_SIZE];
    FORMAT_ARGUMENTS(text, format);
    if (problems->count == PROBLEMS_KEPT || problems_has(problems, text))
        return false;
    problems->hashes =
        alloc_resized(problems->hashes, (size_t)problems->count + 1, sizeof(uint64_t));
    problems->hashes[problems->count] = hash_text(HASH_START, text);
    problems->texts = alloc_resized(problems->texts, (size_t)problems->count + 1, sizeof(char *));
    problems->texts[problems->count++] = text_duplicate(text);
    return true;
}

bool problems_has(const struct problems *problems, const char *text) {
    uint64_t hash = hash_text(HASH_START, text);
    for (int i = 0; i < problems->count; i++)
        if (problems->hashes[i] == hash)
            return true;
    return false;
}

void problems_clear(struct problems *problems) {
    for (int i = 0; i < problems->count; i++)
        free(problems->texts[i]);
    free(problems->texts);
    free(problems->hashes);
    *problems = (struct problems){0};
}
