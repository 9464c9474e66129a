/* Walking through a text file, a line and a word at a time. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct lines {
    const char *start, *at, *end;
    bool is_in_line;
    /* As in OBJ: a backslash joins the next line to its own, and "#" starts a comment. */
    bool joins, has_comments;
};

struct word {
    const char *text;
    size_t length;
};

/* Passes over a byte order mark. */
struct lines lines_of(GBytes *file);

/* Refuses a file that has a zero byte before its very end. */
bool lines_check_text(struct lines *lines, struct error *err);

/* Goes on to the next line that has a word, and gives that. Returns false at the end. */
bool lines_next(struct lines *lines, struct word *first);

/* Returns false at the end of the line. */
bool lines_word(struct lines *lines, struct word *word);

/* Reads up to so many, and stops before a word that is no number. Returns how many there were. */
int lines_numbers(struct lines *lines, double *numbers, int most);

/* What is left of the line, with any "#" in it, but no spaces at either end. The caller frees it.
 */
char *lines_rest(struct lines *lines);

/* Says that the present line is damaged, or cut short if it is the last. Returns false. */
bool lines_refuse(const struct lines *lines, const char *what, struct error *err);

/* In any letter case. */
bool word_is(struct word word, const char *text);

/* With a decimal point or a comma. NaN and infinity are numbers too, in any C library's spelling.
 */
bool word_number(struct word word, double *number);
