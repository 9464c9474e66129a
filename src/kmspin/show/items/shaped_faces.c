#include "show/items/shaped_faces.h"

#define SHOWROOM_SHARE 0.9 /* of its area, which a picture at rest fills at most */

void shaped_faces_request(const struct live_item *live, const char *caption,
                          struct shaped_request *out) {
    const struct item *item = &live->item;
    struct viewport screen = screens_main(&live->screens);
    *out = (struct shaped_request){
        .request = {IMPORT_SHAPED_FACE,
                    .shaped = {(int)item->cube.layout, (int)item->cube.fit,
                               .side_max_px = screens_picture_side_px(&live->screens),
                               .overlays = out->overlays}}};
    for (enum placing placing = 0; placing < PLACING_COUNT; placing++) {
        struct rect area = layout_for(&item->needs, placing, &screen).object;
        double share = placing == PLACING_SHOWROOM ? SHOWROOM_SHARE * item->look.size : 1;
        out->request.shaped.spaces[placing].width_px = (int)(area.width_px * share);
        out->request.shaped.spaces[placing].height_px = (int)(area.height_px * share);
    }
    struct layout full = layout_for(&item->needs, PLACING_FULL, &screen);
    for (enum overlay_role role = 0; role < OVERLAY_COUNT; role++) {
        const char *subject = overlay_subject(item, role, caption);
        struct rect rect = layout_covered_rect(&full, role, text_extent_of(subject));
        if (subject[0])
            text_append(out->overlays, sizeof out->overlays, "%d %d %d %d ",
                        MAX_OF(rect.left_px, 0), MAX_OF(rect.top_px, 0), rect.width_px,
                        rect.height_px);
    }
}

void shaped_faces_compose(const struct viewport *viewport, struct scene *scene) {
    struct rect area = layout_for(&scene->needs, PLACING_SHOWROOM, viewport).object;
    for (int i = 0; i < SIDE_COUNT; i++) {
        const struct picture *picture = scene->faces[i];
        struct side *side = &scene->sides[i];
        *side = (struct side){scene->look.aspect, area, {0}};
        if (picture && picture->traits.placing != PLACING_SHOWROOM) {
            struct layout layout = layout_for(&scene->needs, picture->traits.placing, viewport);
            side->full =
                layout_picture_rect(&layout, picture->width_px, picture->height_px, viewport);
            side->aspect = (double)side->full.width_px / side->full.height_px;
        } else if (picture && picture->traits.aspect) {
            side->aspect = (double)picture->traits.aspect / ASPECT_ONE;
        }
    }
}
