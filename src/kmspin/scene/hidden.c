#include "scene/hidden.h"

#include <cglm/cglm.h>
#include <math.h>

#include "base/util.h"
#include "scene/camera.h"

#define SAFETY_PX 2 /* GPUs round corners in their own ways */

/* Finds the corners in the framebuffer. Returns false if a near or far plane cuts the face. */
static bool find_corners(const struct draw_list *list, const struct face_draw *face,
                         vec2 corners_px[4]) {
    for (int i = 0; i < 4; i++) {
        vec4 clip;
        camera_project(&face->placement, face->opaque[i][0] * face->half_size[0],
                       face->opaque[i][1] * face->half_size[1], clip);
        if (!(fabsf(clip[2]) < clip[3]))
            return false;
        corners_px[i][0] =
            (float)list->left_px + (clip[0] / clip[3] + 1) * (float)list->width_px / 2;
        corners_px[i][1] =
            (float)list->bottom_px + (clip[1] / clip[3] + 1) * (float)list->height_px / 2;
    }
    return true;
}

/* Sorts the four corners along an axis, and gives the span between the middle two. */
static void find_middle(vec2 corners_px[4], int axis, int from_px, int size_px, int ends_px[2]) {
    float at[4];
    for (int i = 0; i < 4; i++)
        at[i] = glm_clamp(corners_px[i][axis], (float)from_px, (float)(from_px + size_px));
    float one = fmaxf(fminf(at[0], at[1]), fminf(at[2], at[3]));
    float other = fminf(fmaxf(at[0], at[1]), fmaxf(at[2], at[3]));
    ends_px[0] = (int)fminf(one, other) + SAFETY_PX;
    ends_px[1] = (int)fmaxf(one, other) - SAFETY_PX;
}

static bool is_inside(vec2 corners_px[4], int x_px, int y_px) {
    for (int i = 0; i < 4; i++) {
        vec2 along, toward = {(float)x_px - corners_px[i][0], (float)y_px - corners_px[i][1]};
        glm_vec2_sub(corners_px[(i + 1) % 4], corners_px[i], along);
        if (glm_vec2_cross(along, toward) <= 0)
            return false;
    }
    return true;
}

static struct pixel_box box_within(const struct draw_list *list, const struct face_draw *face) {
    vec2 corners_px[4];
    int x[2], y[2];
    if (!find_corners(list, face, corners_px))
        return (struct pixel_box){0};
    find_middle(corners_px, 0, list->left_px, list->width_px, x);
    find_middle(corners_px, 1, list->bottom_px, list->height_px, y);
    bool fits = x[0] < x[1] && y[0] < y[1];
    for (int i = 0; fits && i < 4; i++)
        fits = is_inside(corners_px, x[i % 2], y[i / 2]);
    return fits ? (struct pixel_box){x[0], y[0], x[1], y[1]} : (struct pixel_box){0};
}

static int area_of(struct pixel_box box) {
    return (box.right_px - box.left_px) * (box.top_px - box.bottom_px);
}

struct pixel_box hidden_box(const struct draw_list *list) {
    struct pixel_box best = {0};
    for (const struct layer *layer = list->layers; layer < list->layers + list->layer_count;
         layer++) {
        for (int i = 0; layer->kind == LAYER_CUBE && i < layer->cube.face_count; i++) {
            struct pixel_box box = box_within(list, &layer->cube.faces[i]);
            best = area_of(box) > area_of(best) ? box : best;
        }
    }
    return best;
}
