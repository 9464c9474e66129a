/* Roughly how much room a caption needs, known without a font. The screen is laid out by the
 * largest of an item's captions, so that the object stays put while they change. */
#pragma once

/* How the helper sets a caption, in ems of its body. */
#define TITLE_EM 1.55
#define LINE_HEIGHT_EM 1.32
#define TEXT_PADDING_EM 0.6 /* at each side; above and below there is half as much */
#define TYPE_MIN_PX 8

enum text_place {
    TEXT_CENTRED,   /* a line or two, under the object */
    TEXT_PARAGRAPH, /* under it, starting at one side */
    TEXT_COLUMN,    /* the same, beside it */
};

/* Zero is no text. Lengths are in ems. */
struct text_extent {
    int title_em;
    int body_em, body_lines; /* all of it, and how many lines it has before any is wrapped */
    int longest_line_em;
};

/* The first line is the title, if more follow. */
struct text_extent text_extent_of(const char *text);

struct text_extent text_extent_max(struct text_extent one, struct text_extent other);
