/* The code that fails fills in an error. The caller that chooses between retry, fallback and exit
 * logs it, once. */
#pragma once

#include "base/util.h"

#define ERROR_TEXT_SIZE 1024

struct error {
    char text[ERROR_TEXT_SIZE]; /* what, where and what to do; one printable line */
    int code;                   /* the errno behind it, or 0 */
    int line;                   /* in the file that is to blame, or 0 */
};

/* All three return false, so that a failure is one statement. */
bool error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
/* Adds ": " and strerror(code), and keeps the code. */
bool error_system(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3, 4);
/* Puts "place: " in front of what err already says. */
bool error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* What follows a failure depends on its cause. Faulty content is left out until its file changes. A
 * temporary failure, such as low memory or a killed helper, is tried again and never cached. The
 * display recovers from a failure of the GPU: see display/painter.h. */
bool error_is_temporary(const struct error *err);

/* For a temporary failure that has no errno behind it. Returns false. */
bool error_temporary(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);
