#include "base/problems.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct text_block {
    struct text_block *earlier;
    size_t used;
    char text[8 * ERROR_TEXT_SIZE];
};

static char *keep_text(struct problems *problems, const char *text) {
    struct text_block *block = problems->texts;
    size_t size = strlen(text) + 1;
    if (!block || block->used + size > sizeof block->text) {
        block = alloc_zeroed(1, sizeof *block);
        block->earlier = problems->texts;
        problems->texts = block;
    }
    block->used += size;
    return memcpy(block->text + block->used - size, text, size);
}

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
    problems->all[count] = (struct problem){keep_text(problems, text), hash};
    return true;
}

void problems_add_all(struct problems *problems, const struct problems *more) {
    for (int i = 0; i < more->count; i++)
        problems_add(problems, "%s", more->all[i].text);
}

void problems_clear(struct problems *problems) {
    for (struct text_block *block; (block = problems->texts); free(block))
        problems->texts = block->earlier;
    free(problems->all);
    hash_set_clear(&problems->hashes);
    *problems = (struct problems){0};
}
