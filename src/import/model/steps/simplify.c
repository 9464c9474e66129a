#include <meshoptimizer.h>
#include <string.h>

#include "model/steps.h"

/* The largest error, as a share of the model's size. The triangle budget is exceeded if meeting it
 * would distort the model more. */
#define ERROR_MAX 0.05F
#define JOINT_OFFSET 0.12F

/* A pseudo-random number from -1 to 1, which depends only on the seed. */
static float scatter(uint32_t seed) {
    return (float)(hash_bytes(HASH_START, (uint32_t[]){seed, seed}, 8) >> 24 & 0xffff) / 0x8000 - 1;
}

/* The simplifier sees only one pose, and would remove the vertices at a straight arm's elbow. So
 * each joint and each morph target displaces its vertices by an arbitrary amount. The vertices that
 * the animation needs then affect the shape, and are kept. */
static float *displaced_positions(const struct draft *draft) {
    float *all = g_new(float, 3 * (size_t)draft->vertices->len + 1);
    for (size_t i = 0; i < 3 * (size_t)draft->vertices->len; i++) {
        const struct draft_vertex *vertex = &draft_vertices(draft)[i / 3];
        const struct draft_extras *extras = draft_extras_of(draft, vertex);
        all[i] = vertex->position[i % 3];
        for (int j = 0; j < 4; j++)
            all[i] += JOINT_OFFSET * (float)extras->influences.weights[j] / UINT8_MAX *
                      scatter(3U * extras->influences.joints[j] + (uint32_t)(i % 3));
        for (uint32_t j = extras->first_delta; j < extras->first_delta + extras->delta_count; j++) {
            const struct morph_delta *delta =
                &g_array_index(draft->animation.deltas, struct morph_delta, j);
            all[i] +=
                CLAMP(delta->position[i % 3], -2, 2) * (0.5F + 0.25F * scatter(delta->vertex));
        }
    }
    return all;
}

static void collapse_edges(struct draft *draft, size_t target) {
    g_autofree float *displaced = draft_is_animated(draft) ? displaced_positions(draft) : NULL;
    size_t count = meshopt_simplify(
        draft_indices(draft), draft_indices(draft), draft->indices->len,
        displaced ? displaced : draft_vertices(draft)->position, draft->vertices->len,
        displaced ? 3 * sizeof(float) : sizeof(struct draft_vertex), target, ERROR_MAX, 0, NULL);
    g_array_set_size(draft->indices, (guint)count);
    draft_weld(draft);
}

/* In a flat-shaded mesh every edge is an attribute seam, and the simplifier preserves seams. */
static bool is_faceted(const struct draft *draft) {
    return draft->vertices->len > draft->indices->len / 3;
}

static void drop_normals(struct draft *draft) {
    for (guint i = 0; i < draft->vertices->len; i++)
        memset(draft_vertices(draft)[i].normal, 0, sizeof draft_vertices(draft)->normal);
    for (guint i = 0; i < draft->extras->len; i++)
        memset(g_array_index(draft->extras, struct draft_extras, i).tangent, 0, 4);
    draft_weld(draft);
}

/* Merges nearby vertices whether or not they are connected. That would smear a texture across its
 * UV islands, so it is only for untextured models. */
static void merge_neighbours(struct draft *draft, size_t target) {
    g_autofree uint32_t *merged = g_new(uint32_t, draft->indices->len);
    size_t count = meshopt_simplifySloppy(merged, draft_indices(draft), draft->indices->len,
                                          draft_vertices(draft)->position, draft->vertices->len,
                                          sizeof(struct draft_vertex), target, ERROR_MAX, NULL);
    if (count == 0)
        return;
    memcpy(draft_indices(draft), merged, count * sizeof *merged);
    g_array_set_size(draft->indices, (guint)count);
    draft_weld(draft);
}

bool step_simplify(struct draft *draft, int max_triangles, struct error *err) {
    size_t target = 3 * (size_t)max_triangles;
    if (draft->indices->len > target && !is_faceted(draft))
        collapse_edges(draft, target);
    if (draft->indices->len > target) {
        drop_normals(draft);
        collapse_edges(draft, target);
    }
    if (draft->indices->len > target && draft->textures->len == 0 && !draft_is_animated(draft))
        merge_neighbours(draft, target);
    if (draft->indices->len > target + target / 2)
        result_note(draft->files.result, draft->files.model_path,
                    "it keeps %u triangles, not %d, as fewer would spoil its shape or texture; "
                    "it may be slow",
                    draft->indices->len / 3, max_triangles);
    return draft->indices->len > 0 ||
           error_set(err, "nothing is left of it after simplifying; raise object.max_triangles");
}
