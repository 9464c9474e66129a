/* Where the object, the caption, the logo, the QR code and the notice go on a screen. Coordinates
 * are as the viewer sees them, after any rotation, and lie inside the screen's margin. */
#pragma once

#include "base/look.h"
#include "base/text_extent.h"

struct rect {
    int left_px, top_px, width_px, height_px;
};

enum alignment {
    ALIGN_START, /* left or top */
    ALIGN_MIDDLE,
    ALIGN_END,
};

/* The area that an overlay may fill, and where in that area a smaller overlay goes. */
struct place {
    struct rect area;
    enum alignment across, down;
};

/* What an item needs space for. It stays the same whichever of the item's pictures is in view. */
struct layout_needs {
    struct text_extent text;
    double aspect; /* of the object; 0 means 1 */
    bool has_logo, has_qr;
};

struct layout {
    struct rect object;
    struct place text, logo, qr, notice;
    enum text_place text_place;
    int type_px; /* of a caption's body; it depends on the screen alone */
    int notice_type_px;
    int notice_width_px; /* the most that the notice may take of its area's width */
    int gap_px;          /* between the parts, and to the screen's edge */
};

struct layout layout_for(const struct layout_needs *needs, const struct viewport *viewport);

/* Where an overlay of this size goes. It lies on whole pixels, so that it stays sharp. */
struct rect place_align(struct place place, int width_px, int height_px);

/* The margin at each end of a side of the framebuffer. */
int viewport_margin_px(const struct viewport *viewport, int side_px);

/* The size of the viewport less its margin, as the viewer sees it. */
void viewport_upright_size(const struct viewport *viewport, int *width_px, int *height_px);
