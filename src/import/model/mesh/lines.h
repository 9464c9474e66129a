/* Reads a text file a line and a word at a time. */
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

/* Skips a byte order mark. */
struct lines lines_of(GBytes *file);

/* Refuses UTF-16, and a file that has a zero byte anywhere but at its very end. */
bool lines_check_text(struct lines *lines, struct error *err);

/* Moves to the next line that is not blank, and gives its first word. Returns false at the end of
 * the file. */
bool lines_next(struct lines *lines, struct word *first);

/* Returns false at the end of the line. */
bool lines_word(struct lines *lines, struct word *word);

/* Reads at most "most" numbers, and stops before a word that is not a number. Returns how many it
 * read. */
int lines_numbers(struct lines *lines, double *numbers, int most);

/* Returns the rest of the line, including any "#", with no spaces at either end. The caller frees
 * it. */
char *lines_rest(struct lines *lines);

/* Reports the current line as damaged, or the file as cut short if this is its last line. Returns
 * false. */
bool lines_refuse(const struct lines *lines, const char *what, struct error *err);

/* Ignores letter case. */
bool word_is(struct word word, const char *text);

/* Accepts a decimal point or a decimal comma, and NaN and infinity as any C library spells them. */
bool word_number(struct word word, double *number);
