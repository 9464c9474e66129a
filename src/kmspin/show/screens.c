#include "show/screens.h"

#include "base/util.h"
#include "scene/rect.h"

struct viewport screens_main(const struct screens *screens) {
    struct viewport best = {.width_px = 1920, .height_px = 1080};
    for (int i = 0; i < screens->count; i++) {
        const struct viewport *own = &screens->viewports[i];
        if (i == 0 || own->width_px * own->height_px > best.width_px * best.height_px)
            best = *own;
    }
    return best;
}

double screens_aspect(const struct screens *screens) {
    struct viewport screen = screens_main(screens);
    int width_px, height_px;
    viewport_upright_size(&screen, &width_px, &height_px);
    return (double)width_px / height_px;
}

int screens_picture_side_px(const struct screens *screens) {
    struct viewport screen = screens_main(screens);
    int side_px = MAX_OF(screen.width_px, screen.height_px);
    return screens->budget.picture_side_px ? MIN_OF(side_px, screens->budget.picture_side_px)
                                           : side_px;
}
