#include "scene/rect.h"

#include <math.h>

#include "base/util.h"

int viewport_margin_px(const struct viewport *viewport, int side_px) {
    int margin = (int)lround(side_px * viewport->margin_percent / 100);
    return MIN_OF(margin, (side_px - 1) / 2);
}

void viewport_upright_size(const struct viewport *viewport, int *width_px, int *height_px) {
    int width = viewport->width_px - 2 * viewport_margin_px(viewport, viewport->width_px);
    int height = viewport->height_px - 2 * viewport_margin_px(viewport, viewport->height_px);
    *width_px = viewport->quarter_turns % 2 ? height : width;
    *height_px = viewport->quarter_turns % 2 ? width : height;
}

struct rect place_align(struct place place, int width_px, int height_px) {
    struct rect area = place.area;
    return (struct rect){area.left_px + (area.width_px - width_px) * (int)place.across / 2,
                         area.top_px + (area.height_px - height_px) * (int)place.down / 2, width_px,
                         height_px};
}
