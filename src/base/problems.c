#include "base/problems.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool problems_add(struct problems *problems, const char *format, ...) {
    char text[ERROR_TEXT_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    text_make_printable(text);

    uint64_t hash = hash_text(HASH_START, text);
    if (problems->count == PROBLEMS_KEPT || !hash_set_add(&problems->hashes, hash))
        return false;
    size_t count = (size_t)problems->count++;
    if ((count & (count - 1)) == 0) /* full at each power of two */
        problems->all = alloc_resized(problems->all, 2 * count, sizeof *problems->all);
    problems->all[count] = (struct problem){text_duplicate(text), hash};
    return true;
}

void problems_add_all(struct problems *problems, const struct problems *more) {
    for (int i = 0; i < more->count; i++)
        problems_add(problems, "%s", more->all[i].text);
}

void problems_clear(struct problems *problems) {
    for (int i = 0; i < problems->count; i++)
        free(problems->all[i].text);
    free(problems->all);
    hash_set_clear(&problems->hashes);
    *problems = (struct problems){0};
}
