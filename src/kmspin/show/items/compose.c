/* Puts together the scene of an item: its object through its kind, and its overlays here. */
#include "show/items/kind.h"

static void add_overlays(const struct live_item *live, enum face face,
                         const struct viewport *viewport, struct scene *scene) {
    const struct slot *slot = &live->slots[live->ops->has_one_slot ? 0 : face];
    struct surroundings surroundings = {scene->look.background, .backdrop = scene->backdrop};
    if (face < SIDE_COUNT && scene->sides[face].full.width_px) {
        surroundings.full_picture = scene->faces[face];
        surroundings.full_rect = scene->sides[face].full;
    }
    for (int role = 0; slot->has_overlays && role < OVERLAY_COUNT; role++)
        scene->overlays[face][role] =
            overlay_assets_for(&slot->overlays[role], viewport, &surroundings);
}

void live_item_compose(const struct live_item *live, const struct viewport *viewport,
                       struct scene *scene) {
    *scene = (struct scene){.look = live->item.look,
                            .clock = live_item_movement(live).clock,
                            .needs = live->item.needs,
                            .object = OBJECT_NONE};
    if (live->is_withdrawn) {
        scene->look.has_own_shapes = false;
        return;
    }
    scene->backdrop = overlay_assets_for(&live->backdrop, viewport, NULL).picture;
    if (live->ops->compose)
        live->ops->compose(live, viewport, scene);
    for (enum face face = 0; face < FACE_COUNT; face++)
        add_overlays(live, face, viewport, scene);
}
