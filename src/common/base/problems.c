#include "base/problems.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *problem_code_name(enum problem_code code) {
    static const char *const names[PROBLEM_CODE_COUNT] = {
        [PROBLEM_UNPLAYABLE] = "unplayable",
        [PROBLEM_INCOMPLETE] = "incomplete",
        [PROBLEM_TEMPORARY] = "temporary",
        [PROBLEM_SETTING] = "setting",
        [PROBLEM_SCHEDULE] = "schedule",
        [PROBLEM_UNREADABLE_SETTINGS] = "unreadable_settings",
        [PROBLEM_IGNORED_SETTINGS] = "ignored_settings",
        [PROBLEM_CAPTION] = "caption",
        [PROBLEM_ORDER] = "order",
        [PROBLEM_OVER_LIMIT] = "over_limit",
        [PROBLEM_EMPTY] = "empty",
        [PROBLEM_CLOCK] = "clock",
        [PROBLEM_TIMEZONE] = "timezone",
        [PROBLEM_GPU] = "gpu",
    };
    return names[code];
}

struct text_block {
    struct text_block *earlier;
    size_t used;
    char text[8 * ERROR_TEXT_SIZE];
};

static char *keep_text(struct problems *problems, const char *text) {
    struct text_block *block = problems->texts;
    size_t size = strnlen(text, PATH_MAX) + 1;
    if (!block || block->used + size > sizeof block->text) {
        block = alloc_zeroed(1, sizeof *block);
        block->earlier = problems->texts;
        problems->texts = block;
    }
    block->used += size;
    return memcpy(block->text + block->used - size, text, size - 1);
}

static const char *after_path(const char *message, const char *path) {
    size_t length = strlen(path);
    bool has_path = length > 0 && strncmp(message, path, length) == 0 &&
                    strncmp(message + length, ": ", 2) == 0;
    return has_path ? message + length + 2 : message;
}

bool problems_add(struct problems *problems, struct problem_subject about, const char *format,
                  ...) {
    if (!problems)
        return false;
    char message[ERROR_TEXT_SIZE], text[ERROR_TEXT_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    text_make_printable(message);
    text_format(text, sizeof text, "%s", about.path);
    text_make_printable(text);
    const char *own = after_path(message, text);
    if (about.line)
        text_append(text, sizeof text, ":%d", about.line);
    if (text[0])
        text_append(text, sizeof text, ": ");
    size_t message_at = strlen(text);
    text_append(text, sizeof text, "%s", own);
    text_make_printable(text); /* a cut can split a character */

    uint64_t hash = hash_text(HASH_START, text);
    if (problems->count == PROBLEMS_KEPT || !hash_set_add(&problems->hashes, hash))
        return false;
    size_t count = (size_t)problems->count++;
    if ((count & (count - 1)) == 0) /* full at each power of two */
        problems->all = alloc_resized(problems->all, 2 * count, sizeof *problems->all);
    about.path = keep_text(problems, about.path);
    const char *kept = keep_text(problems, text);
    problems->all[count] = (struct problem){about, kept, kept + message_at, hash};
    return true;
}

void problems_add_all(struct problems *problems, const struct problems *more) {
    for (int i = 0; i < more->count; i++)
        problems_add(problems, more->all[i].about, "%s", more->all[i].message);
}

/* "CODE LINE LENGTH:", and then a path of that length and the message. */
char *problem_pack(struct problem_subject about, const char *message) {
    size_t size = strlen(about.path) + strlen(message) + 64;
    char *packed = alloc_zeroed(size, 1);
    text_format(packed, size, "%d %d %zu:%s%s", (int)about.code, about.line, strlen(about.path),
                about.path, message);
    return packed;
}

bool problems_add_packed(struct problems *problems, const char *packed) {
    char *rest, path[PATH_MAX];
    unsigned long code = strtoul(packed, &rest, 10), line = strtoul(rest, &rest, 10),
                  length = strtoul(rest, &rest, 10);
    if (*rest++ != ':' || code >= PROBLEM_CODE_COUNT || line > INT_MAX || length > strlen(rest))
        return false;
    text_format(path, sizeof path, "%.*s", (int)length, rest);
    problems_add(problems, (struct problem_subject){(enum problem_code)code, path, (int)line}, "%s",
                 rest + length);
    return true;
}

void problems_clear(struct problems *problems) {
    for (struct text_block *block; (block = problems->texts); free(block))
        problems->texts = block->earlier;
    free(problems->all);
    hash_set_clear(&problems->hashes);
    *problems = (struct problems){0};
}
