/* Values as people type them: with quotes, comments, decimal commas and a word processor's
 * characters. The functions that take char * work in place. */
#pragma once

#include "base/util.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NOT_PLAIN_TEXT                                                                             \
    "this is not plain UTF-8 text (UTF-16, \"Unicode\" or rich text?); save it as UTF-8"

/* text is a whole file, with a NUL after it. Returns text, or NULL if it is not plain text, for
 * which NOT_PLAIN_TEXT is the message. */
char *typed_plain_text(char *text, size_t size);

/* Cuts off the next line, whatever ends it, and returns it trimmed and with no byte order mark. */
char *typed_next_line(char **unread);

/* Drops spaces, also no-break ones, from both ends. */
char *typed_trim(char *text);

/* Reads free text, such as a path. Quotes around the whole text are removed, along with a comment
 * after the closing quote. Without quotes, '#' and ';' are part of the text. */
char *typed_text(char *text);

/* Reads a number, colour or word. Like typed_text(), but any trailing comment is removed, and
 * typographic dashes, spaces and multiplication signs become ASCII. */
char *typed_token(char *text);

/* A decimal number with a point or a comma and an optional unit (%, degrees), whatever the locale.
 * Refuses nan, inf and hex. */
bool typed_number(const char *text, double *number);

/* Whether text, like "1,000", could also be a whole number with a thousands separator. */
bool typed_may_be_thousands(const char *text);
