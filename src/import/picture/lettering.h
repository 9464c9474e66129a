/* Finds lettering in a picture, so that nothing hides it or crops it. Lettering is recognised as
 * strokes that stand out from their ground. When in doubt the answer is yes, which only makes a
 * picture smaller. */
#pragma once

#include "picture/decoded.h"

/* Whether the picture is a menu, a slide or a poster: print on an even ground. */
bool lettering_makes_document(const GdkPixbuf *pixels);

/* Whether an area has any lettering. In a document, any mark counts. The area may reach beyond the
 * picture. */
bool lettering_is_within(const GdkPixbuf *pixels, bool is_document, int left_px, int top_px,
                         struct size size);
