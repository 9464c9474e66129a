/* Finds lettering in a picture, so that nothing hides it or crops it. Lettering is recognised as
 * strokes that stand out from their ground. When in doubt the answer is yes, which only makes a
 * picture smaller. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "picture/size.h"

/* Borrowed pixels of three or four channels, of which the first three are colours. */
struct pixel_view {
    const uint8_t *pixels;
    int width_px, height_px, pitch, channels;
};

/* Whether the picture is a menu, a slide or a poster: print on an even ground. */
bool lettering_makes_document(struct pixel_view view);

/* Whether an area has any lettering. In a document, any mark counts. The area may reach beyond the
 * picture. */
bool lettering_is_within(struct pixel_view view, bool is_document, int left_px, int top_px,
                         struct size size);
