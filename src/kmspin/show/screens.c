#include "show/screens.h"

#include "scene/layout.h"

bool screens_have_same_sizes(const struct screens *one, const struct screens *other) {
    bool same = one->count == other->count;
    for (int i = 0; same && i < one->count; i++) {
        int widths_px[2], heights_px[2];
        viewport_upright_size(&one->viewports[i], &widths_px[0], &heights_px[0]);
        viewport_upright_size(&other->viewports[i], &widths_px[1], &heights_px[1]);
        same = widths_px[0] == widths_px[1] && heights_px[0] == heights_px[1];
    }
    return same;
}
