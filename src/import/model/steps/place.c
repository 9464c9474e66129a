#include <math.h>

#include "model/steps.h"

/* For each up axis: which of the file's axes become x, y and z, counted from 1 and signed. Each
 * entry is a rotation, so nothing is mirrored. */
static const int rotations[][3] = {
    [UP_X] = {-2, 1, 3},       [UP_Y] = {1, 2, 3},         [UP_Z] = {1, 3, -2},
    [UP_MINUS_X] = {2, -1, 3}, [UP_MINUS_Y] = {1, -2, -3}, [UP_MINUS_Z] = {1, -3, 2},
};

#define ROTATE(type, vector, up, scale)                                                            \
    do {                                                                                           \
        const type old[3] = {(vector)[0], (vector)[1], (vector)[2]};                               \
        for (int axis = 0; axis < 3; axis++)                                                       \
            (vector)[axis] = (type)((rotations[up][axis] < 0 ? -1 : 1) *                           \
                                    (scale)*old[abs(rotations[up][axis]) - 1]);                    \
    } while (0)

static double half_of(const double low[3], const double high[3]) {
    return fmax(fmax(high[0] - low[0], high[1] - low[1]), high[2] - low[2]) / 2;
}

/* The transform that makes a bounding box upright and centred, with its longest side from -1 to
 * 1. */
static struct affine placement_of(const double low[3], const double high[3], enum up_axis up) {
    struct affine placement = {0};
    for (int i = 0; i < 3; i++) {
        int from = abs(rotations[up][i]) - 1;
        placement.m[i][from] = (rotations[up][i] < 0 ? -1 : 1) / half_of(low, high);
        placement.m[i][3] = -placement.m[i][from] * (low[from] + high[from]) / 2;
    }
    return placement;
}

/* Each joint undoes the transform that was applied to the vertices, and the root node then places
 * the rest pose. */
static void place_animation(struct draft *draft, double low[3], double high[3], enum up_axis up) {
    struct draft_animation *animation = &draft->animation;
    for (guint i = 0; i < animation->deltas->len; i++) {
        struct morph_delta *delta = &g_array_index(animation->deltas, struct morph_delta, i);
        ROTATE(float, delta->position, up, 1 / half_of(low, high));
        ROTATE(float, delta->normal, up, 1.0F);
    }
    for (int i = 0; i < 3; i++) {
        low[i] += draft->origin[i];
        high[i] += draft->origin[i];
    }
    struct affine stored = placement_of(low, high, up), back;
    affine_invert(&stored, &back);
    for (guint i = 0; i < animation->joints->len; i++) {
        struct draft_joint *joint = &g_array_index(animation->joints, struct draft_joint, i);
        joint->to_node = affine_multiply(joint->to_node, back);
    }
    /* A model that grows from nothing has a rest pose with almost no size, which cannot set the
     * scale. */
    bool has_size = half_of(animation->rest_low, animation->rest_high) > half_of(low, high) / 500;
    g_array_index(animation->nodes, struct animation_node, 0).to_parent = affine_to_rows(
        has_size ? placement_of(animation->rest_low, animation->rest_high, up) : stored);
}

bool step_place(struct draft *draft, enum up_axis up, struct error *err) {
    if (draft->indices->len == 0)
        return error_set(err, "it has no triangles; points and lines cannot be shown");
    draft_weld(draft);
    struct draft_vertex *first = draft_vertices(draft), *end = first + draft->vertices->len;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (const struct draft_vertex *vertex = first; vertex < end; vertex++) {
        for (int i = 0; i < 3; i++) {
            if (!isfinite(vertex->position[i]))
                return error_set(err, "a position is NaN or infinite; export it again");
            low[i] = MIN_OF(low[i], vertex->position[i]);
            high[i] = MAX_OF(high[i], vertex->position[i]);
        }
    }
    if (half_of(low, high) == 0)
        return error_set(err, "all its triangles lie on one point; export it again");

    struct affine placement = placement_of(low, high, up);
    for (struct draft_vertex *vertex = first; vertex < end; vertex++) {
        double placed[3];
        affine_apply(&placement,
                     (double[]){vertex->position[0], vertex->position[1], vertex->position[2]}, 1,
                     placed);
        for (int i = 0; i < 3; i++)
            vertex->position[i] = (float)placed[i] + 0.0F;
        ROTATE(int8_t, vertex->normal, up, 1);
    }
    for (guint i = 0; i < draft->extras->len; i++)
        ROTATE(int8_t, g_array_index(draft->extras, struct draft_extras, i).tangent, up, 1);
    ROTATE(float, draft->sun.toward, up, 1.0F);
    if (draft_is_animated(draft))
        place_animation(draft, low, high, up);
    return true;
}
