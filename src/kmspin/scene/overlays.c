#include "scene/overlays.h"

#include "scene/camera.h"

#define CAPTION_FADE 0.45 /* by how much a face must lead for its caption to be fully opaque */

static struct quad quad_of(const struct viewport *viewport, struct rect rect) {
    struct quad quad;
    int width_px, height_px;
    viewport_upright_size(viewport, &width_px, &height_px);
    mat4 turn;
    camera_turn(viewport->quarter_turns, turn);
    for (int i = 0; i < 4; i++) {
        int x = rect.left_px + i / 2 * rect.width_px, y = rect.top_px + i % 2 * rect.height_px;
        vec3 corner = {2 * (float)x / (float)width_px - 1, 1 - 2 * (float)y / (float)height_px, 0};
        glm_mat4_mulv3(turn, corner, 1, corner);
        glm_vec2_copy(corner, quad.corners[i]);
    }
    return quad;
}

struct backdrop_layer *overlays_add_backdrop(const struct composition *composition, double share,
                                             const struct viewport *viewport,
                                             struct draw_list *list) {
    struct backdrop_layer *layer = NULL;
    for (int i = 0; i < 2; i++) {
        const struct picture *picture = composition->scenes[i].backdrop;
        double weight = i == 0 ? 1 - share : share;
        if (!picture || weight <= 0)
            continue;
        if (!layer) {
            struct rect whole = {0};
            viewport_upright_size(viewport, &whole.width_px, &whole.height_px);
            layer = &draw_list_add(list, LAYER_BACKDROP)->backdrop;
            layer->quad = quad_of(viewport, whole);
        }
        if (layer->pictures[0] != picture)
            layer->pictures[layer->count++] = picture;
        layer->weights[layer->count - 1] += (float)weight;
    }
    return layer;
}

/* If both items of a slide have the same overlay in the same place, it stays opaque throughout. */
static void add(const struct overlay *overlay, double opacity, const struct viewport *viewport,
                struct draw_list *list) {
    if (!overlay->picture || opacity <= 0)
        return;
    struct overlay_layer new = {overlay->picture, overlay->first_row, overlay->rect.height_px,
                                quad_of(viewport, overlay->rect), (float)opacity};
    for (int i = 0; i < list->layer_count; i++) {
        struct overlay_layer *old = &list->layers[i].overlay;
        if (list->layers[i].kind == LAYER_OVERLAY && old->picture == new.picture &&
            old->first_row ==
                new.first_row &&glm_vec2_eqv(old->quad.corners[0], new.quad.corners[0])) {
            old->opacity = 1;
            return;
        }
    }
    draw_list_add(list, LAYER_OVERLAY)->overlay = new;
}

/* The caption of the face that looks most directly at the viewer. It fades out as another face
 * takes the lead. */
static const struct overlay *leading_caption(const struct scene *scene, struct pose pose,
                                             double *opacity) {
    const struct overlay *captions[2] = {scene->captions, scene->captions};
    float facings[2] = {-1, -1};
    for (enum face face = 0; face < FACE_COUNT; face++) {
        float facing = pose_facing(pose, &scene->look, face);
        int rank = facing > facings[0] ? 0 : facing > facings[1] ? 1 : 2;
        if (rank == 2 || (face >= SIDE_COUNT && !scene->faces[face]))
            continue;
        facings[1] = facings[0];
        captions[1] = captions[0];
        facings[rank] = facing;
        captions[rank] = &scene->captions[face];
    }
    bool stays = captions[0]->picture == captions[1]->picture || scene->look.spin_deg_per_s == 0 ||
                 (scene->look.pause_s > 0 && pose.turning < 1e-6);
    *opacity = stays ? 1 : eased((facings[0] - facings[1]) / CAPTION_FADE);
    return captions[0];
}

void overlays_add(const struct composition *composition, const struct pose poses[2], double share,
                  const struct viewport *viewport, struct draw_list *list) {
    for (int i = 0; i < (share > 0 ? 2 : 1); i++) {
        const struct scene *scene = &composition->scenes[i];
        double weight = i == 0 ? 1 - share : share, opacity;
        const struct overlay *caption = leading_caption(scene, poses[i], &opacity);
        /* The first item's caption has gone before the second item's caption comes. */
        add(caption, eased(2 * weight - 1) * opacity, viewport, list);
        add(&scene->logo, weight, viewport, list);
        add(&scene->qr, weight, viewport, list);
    }
    add(&composition->notice, 1, viewport, list);
}
