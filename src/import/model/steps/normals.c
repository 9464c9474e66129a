#include <cglm/cglm.h>

#include "model/steps.h"

/* Just under 45 degrees, so that a chamfer stays crisp and a twelve-sided rod looks round. */
#define SMOOTH_COSINE 0.72F
#define FLAT_COSINE 0.9999F
/* If more faces than this meet at one point, they keep their flat normals there, so that the work
 * stays linear. */
#define FACES_AT_A_POINT_MAX 256

struct facets {
    vec3 *normals;     /* for each triangle */
    float *weights;    /* for each corner */
    uint32_t *corners; /* grouped by position */
    uint32_t *starts;  /* of each position's group */
    float smooth_cosine;
};

static bool lacks_normal(const struct draft_vertex *vertex) {
    return !(vertex->normal[0] || vertex->normal[1] || vertex->normal[2]);
}

static void measure(const struct draft *draft, struct facets *facets) {
    struct draft_vertex *vertices = draft_vertices(draft);
    const uint32_t *indices = draft_indices(draft);
    for (uint32_t corner = 0; corner < draft->indices->len; corner++) {
        uint32_t first = corner - corner % 3;
        vec3 one, other;
        float *own = vertices[indices[corner]].position, *normal = facets->normals[corner / 3];
        glm_vec3_sub(vertices[indices[first + (corner + 1) % 3]].position, own, one);
        glm_vec3_sub(vertices[indices[first + (corner + 2) % 3]].position, own, other);
        glm_vec3_cross(one, other, normal);
        /* Weight by angle, so that the way a face is triangulated does not matter. Also weight by
         * area, so that a small bevel does not bend the normals of a large flat side. */
        float area = glm_vec3_norm(normal);
        facets->weights[corner] = area * atan2f(area, glm_vec3_dot(one, other));
        glm_vec3_scale(normal, area > 0 ? 1 / area : 0, normal);
    }
}

static void group_by_position(const struct draft *draft, const uint32_t *ids,
                              struct facets *facets) {
    const uint32_t *indices = draft_indices(draft);
    for (uint32_t corner = 0; corner < draft->indices->len; corner++)
        facets->starts[ids[indices[corner]]]++;
    for (uint32_t id = 1; id <= draft->vertices->len; id++)
        facets->starts[id] += facets->starts[id - 1];
    for (uint32_t corner = 0; corner < draft->indices->len; corner++)
        facets->corners[--facets->starts[ids[indices[corner]]]] = corner;
}

static void make_normal(const struct facets *facets, uint32_t corner, uint32_t id,
                        struct draft_vertex *vertex) {
    float *own = facets->normals[corner / 3];
    vec3 sum;
    glm_vec3_scale(own, 1e-18F, sum);
    uint32_t start = facets->starts[id], end = facets->starts[id + 1];
    for (uint32_t i = start; i < end && end - start <= FACES_AT_A_POINT_MAX; i++) {
        float *near = facets->normals[facets->corners[i] / 3];
        if (glm_vec3_dot(own, near) > facets->smooth_cosine)
            glm_vec3_muladds(near, facets->weights[facets->corners[i]], sum);
    }
    draft_set_direction(vertex->normal, (double[]){sum[0], sum[1], sum[2]});
    if (lacks_normal(vertex))
        vertex->normal[1] = 127; /* a triangle with no area, which draws nothing */
}

void step_make_normals(struct draft *draft) {
    bool any = false;
    for (guint i = 0; i < draft->vertices->len; i++)
        any |= lacks_normal(&draft_vertices(draft)[i]);
    if (!any)
        return;

    guint count = draft->indices->len;
    g_autofree uint32_t *ids = draft_position_ids(draft);
    struct facets facets = {g_new(vec3, count / 3), g_new(float, count), g_new(uint32_t, count),
                            g_new0(uint32_t, draft->vertices->len + 1),
                            draft->is_low_poly ? FLAT_COSINE : SMOOTH_COSINE};
    measure(draft, &facets);
    group_by_position(draft, ids, &facets);

    GArray *corners = g_array_sized_new(FALSE, FALSE, sizeof(struct draft_vertex), count);
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t *index = &draft_indices(draft)[corner];
        struct draft_vertex vertex = draft_vertices(draft)[*index];
        if (lacks_normal(&vertex))
            make_normal(&facets, corner, ids[*index], &vertex);
        g_array_append_val(corners, vertex);
        *index = corner;
    }
    g_array_unref(draft->vertices);
    draft->vertices = corners;
    g_free(facets.normals);
    g_free(facets.weights);
    g_free(facets.corners);
    g_free(facets.starts);
    draft_weld(draft);
}
