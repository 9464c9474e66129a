#include "scene/overlays.h"

#include <math.h>
#include <string.h>

#include "scene/camera.h"

#define NOTICE_GAP_SHARE 40 /* of the screen's height */
#define CAPTION_FADE 0.45   /* by how much a face must lead for its caption to be fully there */

struct canvas {
    int width_px, height_px, quarter_turns;
    struct draw_list *list;
};

static struct quad quad_of(const struct canvas *canvas, struct rect rect) {
    struct quad quad;
    mat4 turn;
    camera_turn(canvas->quarter_turns, turn);
    for (int i = 0; i < 4; i++) {
        int x = rect.left_px + i / 2 * rect.width_px, y = rect.top_px + i % 2 * rect.height_px;
        vec3 corner = {2 * (float)x / (float)canvas->width_px - 1,
                       1 - 2 * (float)y / (float)canvas->height_px, 0};
        glm_mat4_mulv3(turn, corner, 1, corner);
        glm_vec2_copy(corner, quad.corners[i]);
    }
    return quad;
}

/* On whole pixels, so that it stays sharp. right and down say where in the place it goes, from 0
 * to 2. Two items' overlays that are the same, and in the same place, become one. */
static void add(const struct canvas *canvas, const struct overlay *overlay, struct rect place,
                int right, int down, double opacity) {
    struct draw_list *list = canvas->list;
    if (!overlay->picture || opacity <= 0)
        return;
    struct quad quad = quad_of(
        canvas, (struct rect){place.left_px + (place.width_px - overlay->width_px) * right / 2,
                              place.top_px + (place.height_px - overlay->height_px) * down / 2,
                              overlay->width_px, overlay->height_px});
    for (struct overlay_draw *draw = list->overlays; draw < list->overlays + list->overlay_count;
         draw++) {
        if (draw->overlay.picture == overlay->picture && draw->overlay.top_px == overlay->top_px &&
            glm_vec2_eqv(draw->quad.corners[0], quad.corners[0])) {
            draw->opacity = 1;
            return;
        }
    }
    list->overlays[list->overlay_count++] = (struct overlay_draw){*overlay, quad, (float)opacity};
}

/* That of the face which looks most at the viewer. It fades as another takes the lead. */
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

static void add_caption(const struct canvas *canvas, const struct scene *scene, struct pose pose,
                        const struct layout *layout, double opacity) {
    double own_opacity;
    const struct overlay *caption = leading_caption(scene, pose, &own_opacity);
    add(canvas, caption, layout->text, 1, layout->text_place == TEXT_COLUMN, opacity * own_opacity);
}

static void add_backdrop(const struct picture *picture, double weight, struct backdrop_draw *draw) {
    if (!picture || weight <= 0)
        return;
    if (draw->count == 0 || draw->pictures[0] != picture)
        draw->pictures[draw->count++] = picture;
    draw->weights[draw->count - 1] += (float)weight;
}

void overlays_build(const struct composition *composition, const struct pose poses[2], double share,
                    int width_px, int height_px, int quarter_turns, struct draw_list *list) {
    struct canvas canvas = {width_px, height_px, quarter_turns, list};
    list->backdrop.quad = quad_of(&canvas, (struct rect){0, 0, width_px, height_px});
    for (int i = 0; i < (share > 0 ? 2 : 1); i++) {
        const struct scene *scene = &composition->scenes[i];
        struct layout layout = layout_make(&scene->needs, width_px, height_px);
        double weight = i == 0 ? 1 - share : share;
        add_backdrop(scene->backdrop, weight, &list->backdrop);
        if (!scene->is_empty) /* one caption has gone before the other comes */
            add_caption(&canvas, scene, poses[i], &layout, eased(2 * weight - 1));
        add(&canvas, &scene->logo, layout.logo, 0, 0, weight);
        add(&canvas, &scene->qr, layout.qr, layout.text_place == TEXT_COLUMN ? 0 : 2, 2, weight);
    }
    add(&canvas, &composition->notice,
        (struct rect){0, height_px / NOTICE_GAP_SHARE, width_px, height_px}, 1, 0, 1);
}
