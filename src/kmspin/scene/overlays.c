#include "scene/overlays.h"

#include <math.h>

#define CAPTION_FADE 0.45 /* by how much a face must lead for its overlays to be fully opaque */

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

struct backdrop_layer *overlays_add_backdrop(const struct picture *const pictures[2], double share,
                                             const struct viewport *viewport,
                                             struct draw_list *list) {
    struct backdrop_layer *layer = NULL;
    for (int i = 0; i < 2; i++) {
        const struct picture *picture = pictures[i];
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

void overlays_add_flat(const struct stage *stage, const struct viewport *viewport,
                       struct draw_list *list) {
    const struct scene *scene = stage->shot.scene;
    draw_list_add(list, LAYER_OVERLAY)->overlay = (struct overlay_layer){
        scene->faces[stage->flat], .quad = quad_of(viewport, scene->sides[stage->flat].full),
        1 - stage->transparency, scene->frames[stage->flat]};
}

static bool is_same(const struct overlay *one, const struct overlay *other) {
    return one->picture == other->picture && one->first_row == other->first_row &&
           one->rect.left_px == other->rect.left_px && one->rect.top_px == other->rect.top_px;
}

static void add(const struct overlay *overlay, double opacity, const struct viewport *viewport,
                struct draw_list *list) {
    if (overlay->picture && opacity > 0)
        draw_list_add(list, LAYER_OVERLAY)->overlay =
            (struct overlay_layer){overlay->picture,        overlay->first_row,
                                   overlay->rect.height_px, quad_of(viewport, overlay->rect),
                                   (float)opacity,          NULL};
}

/* The overlays of the two faces that look most directly at the viewer. */
struct lead {
    const struct overlay *first, *second;
    double opacity; /* of what only the first face has, which fades as the second takes the lead */
};

static struct lead lead_of(const struct shot *shot, bool turns) {
    const struct scene *scene = shot->scene;
    enum face faces[2] = {0};
    float facings[2] = {-1, -1};
    for (enum face face = 0; face < FACE_COUNT; face++) {
        float facing = pose_facing(shot->pose, &scene->look, face);
        int rank = facing > facings[0] ? 0 : facing > facings[1] ? 1 : 2;
        if (rank == 2 || (face >= SIDE_COUNT && !scene->faces[face]))
            continue;
        facings[1] = facings[0];
        faces[1] = faces[0];
        facings[rank] = facing;
        faces[rank] = face;
    }
    bool is_at_rest = !turns || (scene->look.pause_s > 0 && shot->pose.turning < 1e-6);
    return (struct lead){scene->overlays[faces[0]], scene->overlays[faces[1]],
                         is_at_rest ? 1 : eased((facings[0] - facings[1]) / CAPTION_FADE)};
}

/* An overlay that stays the same through a turn or a change stays opaque throughout. */
void overlays_add(const struct frame_plan *plan, const struct composition *composition,
                  const struct viewport *viewport, struct draw_list *list) {
    int count = plan->share > 0 && !plan->is_joined ? 2 : 1;
    struct lead leads[2];
    for (int i = 0; i < count; i++)
        leads[i] = lead_of(&plan->shots[i],
                           plan->is_joined || plan->shots[i].scene->look.spin_deg_per_s != 0);
    for (int role = 0; role < OVERLAY_COUNT; role++) {
        if (count == 2 && is_same(&leads[0].first[role], &leads[1].first[role])) {
            add(&leads[0].first[role], 1, viewport, list);
            continue;
        }
        for (int i = 0; i < count; i++) {
            const struct overlay *overlay = &leads[i].first[role];
            double weight = count == 1 ? 1 : i == 0 ? 1 - plan->share : plan->share;
            if (role == OVERLAY_CAPTION) /* the first caption has gone before the second comes */
                weight = eased(2 * weight - 1);
            add(overlay, weight * (is_same(overlay, &leads[i].second[role]) ? 1 : leads[i].opacity),
                viewport, list);
        }
    }
    add(&composition->notice, 1, viewport, list);
    for (int i = 0; i < INSTRUMENTS_MAX; i++)
        add(&composition->instruments[i], 1, viewport, list);
}
