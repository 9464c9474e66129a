/* Roughly how much space a caption needs, estimated without a font. The screen is laid out for the
 * largest of an item's captions, so that the object does not move when the caption changes. */
#pragma once

#include <stdbool.h>

/* How the helper typesets a caption, in ems of the body text. */
#define TITLE_EM 1.55
#define LINE_HEIGHT_EM 1.32
#define TEXT_PADDING_EM 0.6 /* at each side; above and below there is half as much */
#define TYPE_MIN_PX 8

enum text_place {
    TEXT_CENTRED,   /* a line or two, under the object */
    TEXT_PARAGRAPH, /* under the object, aligned to one side */
    TEXT_COLUMN,    /* beside the object, aligned to one side */
    TEXT_RUN_IN,    /* in a narrow band: each language is one paragraph, with its title in front */
};

/* A zeroed struct means no text. Lengths are in ems. */
struct text_extent {
    int title_em;
    int body_em;    /* of all body lines together */
    int body_lines; /* before any is wrapped */
    int longest_line_em;
    int dividers;
};

/* The first line is the title, if more follow. */
struct text_extent text_extent_of(const char *text);

/* Whether this line of a caption is a divider: three hyphens, or the long dash that an editor makes
 * of them. A divider starts a part in another language, whose first line is again a title. */
bool text_line_divides(const char *line);

/* How long a visitor takes to read a caption of this extent. */
double text_reading_s(struct text_extent extent);

struct text_extent text_extent_max(struct text_extent one, struct text_extent other);
