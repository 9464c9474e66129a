/* The code that fails fills in an error. The caller that chooses between retry, fallback and exit
 * logs it, once. */
#pragma once

#include "base/util.h"

#define ERROR_TEXT_SIZE 1024

struct error {
    char text[ERROR_TEXT_SIZE]; /* what, where and what to do; one printable line */
    int code;                   /* the errno behind it, or 0 */
};

/* All three return false, so that a failure is one statement. */
bool error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds ": " and strerror(code), and keeps the code. */
bool error_system(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3, 4);
/* Puts "place: " in front of what err already says. */
bool error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* Mistakes that do not stop the work, each listed once. Zero is an empty list. */
#define PROBLEMS_KEPT 10000
struct problems {
    char **texts;
    uint64_t *hashes; /* of the texts, which share long beginnings */
    int count;
};

/* Returns whether the problem is new. */
bool problems_add(struct problems *problems, const char *format, ...) PRINTF_LIKE(2, 3);
bool problems_has(const struct problems *problems, const char *text);
void problems_clear(struct problems *problems);
