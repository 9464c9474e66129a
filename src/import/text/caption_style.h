/* Finds a caption's titles and italics. All else in a caption is plain text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct styled_span {
    guint start, end; /* bytes of the styled text */
    enum {
        STYLE_TITLE,
        STYLE_BOLD,
        STYLE_ITALIC,
    } style;
};

/* Returns the text without its dividers and without the asterisks around its italics. The caller
 * frees it. Appends a struct styled_span to spans for each title and each run of italics. With
 * is_run_in, each language becomes one paragraph, and its title is only bold. */
char *caption_style_read(const char *caption, bool is_run_in, GArray *spans);
