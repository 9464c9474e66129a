#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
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
    err->code = err->line = 0;
    return false;
}

bool error_system(struct error *err, int code, const char *format, ...) {
    FORMAT_ARGUMENTS(err->text, format);
    text_append(err->text, sizeof err->text, ": %s", strerror(code));
    err->code = code;
    err->line = 0;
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

bool error_temporary(struct error *err, const char *format, ...) {
    FORMAT_ARGUMENTS(err->text, format);
    err->code = EAGAIN;
    err->line = 0;
    return false;
}

bool error_is_temporary(const struct error *err) {
    static const int codes[] = {EAGAIN, EBUSY,     EDQUOT,  EINTR,     EIO,
                                EMFILE, ENFILE,    ENOMEM,  ENOSPC,    ESTALE,
                                EFBIG,  ETIMEDOUT, ETXTBSY, EHOSTDOWN, ENOTCONN};
    for (int i = 0; i < COUNT_OF(codes); i++)
        if (err->code == codes[i])
            return true;
    return false;
}
