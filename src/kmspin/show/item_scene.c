#include "show/item_scene.h"

#include "assets/builtin.h"

/* The mean of the backdrop's cells that the caption's place touches. */
static struct rgb color_behind_text(const struct scene *scene, const struct viewport *viewport) {
    if (!scene->backdrop)
        return scene->look.background;
    int width_px, height_px, sum = 0, count = 0;
    scene_upright_size(viewport, &width_px, &height_px);
    struct rect text = scene_layout(&scene->needs, viewport).text;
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

void item_scene(const struct item_assets *assets, const struct viewport *viewport,
                struct scene *scene) {
    const struct item *item = &assets->item;
    *scene = item_assets_motion(assets);
    if (assets->is_withdrawn)
        return;
    scene->backdrop = overlay_assets_for(&assets->backdrop, viewport, false).picture;
    scene->logo = overlay_assets_for(&assets->logo, viewport, false);
    scene->qr = overlay_assets_for(&assets->qr, viewport, false);
    bool wants_dark_ink = ink_for(color_behind_text(scene, viewport)) == INK_DARK;

    const struct library_entry *entry = item_assets_shown_in(assets, SLOT_MODEL);
    if (entry) {
        scene->model = &entry->asset->model;
        scene->model_size = scene->model->header.size;
        if (assets->environment && assets->environment->asset)
            scene->environment = &assets->environment->asset->environment;
        if (scene->look.detail == DETAIL_AUTO && assets->screens.budget.is_lean)
            scene->look.detail = DETAIL_LEAN;
    }
    for (int face = 0; !item->is_empty && face < FACE_COUNT; face++) {
        const struct slot *slot = &assets->slots[item->model[0] ? SLOT_MODEL : face];
        scene->captions[face] = overlay_assets_for(&slot->caption, viewport, wants_dark_ink);
        if ((entry = item_assets_shown_in(assets, face)))
            scene->faces[face] = &entry->asset->picture;
        else if (slot->entry || item->faces[face].kind == FACE_BUILT_IN)
            scene->faces[face] = builtin_picture();
    }
}
