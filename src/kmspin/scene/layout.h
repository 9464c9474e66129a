/* Where the object, the caption, the logo and the QR code go on a screen, as the viewer sees it. */
#pragma once

#include <stdbool.h>

#include "base/text_extent.h"

struct rect {
    int left_px, top_px, width_px, height_px;
};

/* The same for the whole of an item, whichever of its pictures leads. */
struct layout_needs {
    struct text_extent text;
    double aspect; /* of the object; 0 is 1 */
    bool has_logo, has_qr;
};

struct layout {
    struct rect object, text, logo, qr;
    enum text_place text_place;
    int type_px; /* of a caption's body; it depends on the screen alone */
    int gap_px;  /* between the parts, and to the screen's edge */
};

struct layout layout_make(const struct layout_needs *needs, int width_px, int height_px);
