/* Walking through a text mesh file, and moving its positions near the origin on the way. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "base/error.h"

#define LINE_WORDS_MAX 32

struct lines {
    const char *next, *end;
    /* The line that was last read. Words past the first LINE_WORDS_MAX are only counted. */
    struct word {
        const char *text;
        int length;
    } words[LINE_WORDS_MAX];
    int word_count;

    GString *moved;     /* NULL for as long as nothing has had to be */
    const char *copied; /* up to here */
    double origin[3];
    bool has_origin;
};

struct lines lines_of(GBytes *file);

/* Skips blank lines. Returns false at the end. */
bool lines_next(struct lines *lines);
bool lines_word_is(const struct lines *lines, int index, const char *text);
double lines_number(const struct lines *lines, int index); /* NaN if it is none */

/* The three words at these places, in rising order, are a position. */
bool lines_take_position(struct lines *lines, const int places[3], struct error *err);

/* The file, with its positions moved if they were far away. Pass ok false to only clean up. */
GBytes *lines_finish(struct lines *lines, GBytes *file, bool ok);

/* Whether a float would keep too few digits for what lies around this point. */
bool is_far_away(const double position[3]);
