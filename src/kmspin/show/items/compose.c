/* Puts together the scene of an item: its overlays here, and its object through its kind. */
#include "show/items/kind.h"

/* The background colour, or else the backdrop's mean brightness in the caption's area. */
static struct rgb color_behind_text(const struct scene *scene, const struct viewport *viewport) {
    if (!scene->backdrop)
        return scene->look.background;
    int width_px, height_px, sum = 0, count = 0;
    viewport_upright_size(viewport, &width_px, &height_px);
    struct rect text = layout_for(&scene->needs, viewport).text.area;
    for (int row = 0; row < BRIGHTNESS_GRID; row++) {
        for (int column = 0; column < BRIGHTNESS_GRID; column++) {
            bool touches = (column + 1) * width_px > text.left_px * BRIGHTNESS_GRID &&
                           column * width_px < (text.left_px + text.width_px) * BRIGHTNESS_GRID &&
                           (row + 1) * height_px > text.top_px * BRIGHTNESS_GRID &&
                           row * height_px < (text.top_px + text.height_px) * BRIGHTNESS_GRID;
            sum += touches * scene->backdrop->brightness[row][column];
            count += touches;
        }
    }
    return rgb_from_hex(0x010101U * (uint32_t)(sum / MAX_OF(count, 1)));
}

void live_item_compose(const struct live_item *live, const struct viewport *viewport,
                       struct scene *scene) {
    *scene = (struct scene){.look = live->item.look,
                            .clock = live_item_movement(live).clock,
                            .needs = live->item.needs,
                            .object = OBJECT_NONE};
    if (live->is_withdrawn)
        return;
    scene->backdrop = overlay_assets_for(&live->backdrop, viewport, false).picture;
    scene->logo = overlay_assets_for(&live->logo, viewport, false);
    scene->qr = overlay_assets_for(&live->qr, viewport, false);
    bool wants_dark_ink = ink_for(color_behind_text(scene, viewport)) == INK_DARK;
    if (live->ops->compose)
        live->ops->compose(live, viewport, wants_dark_ink, scene);
}
