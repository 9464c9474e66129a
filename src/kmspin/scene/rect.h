/* Rectangles on a screen. Coordinates are as the viewer sees them, after any rotation, and lie
 * inside the screen's margin. */
#pragma once

#include "base/look.h"

struct rect {
    int left_px, top_px, width_px, height_px;
};

static inline bool rect_contains(struct rect rect, int x_px, int y_px) {
    return x_px >= rect.left_px && x_px < rect.left_px + rect.width_px && y_px >= rect.top_px &&
           y_px < rect.top_px + rect.height_px;
}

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

/* Where an overlay of this size goes. It lies on whole pixels, so that it stays sharp. */
struct rect place_align(struct place place, int width_px, int height_px);

/* The margin at each end of a side of the framebuffer. */
int viewport_margin_px(const struct viewport *viewport, int side_px);

/* The size of the viewport less its margin, as the viewer sees it. */
void viewport_upright_size(const struct viewport *viewport, int *width_px, int *height_px);
