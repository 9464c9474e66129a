/* A tangent points toward increasing x in the normal map, and the bitangent toward the top of the
 * map. */
#include <cglm/cglm.h>

#include "model/steps.h"

static const struct model_map *normal_map_of(const struct draft *draft,
                                             const struct draft_vertex *vertex) {
    return &draft_material_at(draft, vertex->material)->flat.maps[MAP_NORMAL];
}

static bool lacks_tangent(const struct draft *draft, const struct draft_vertex *vertex) {
    return normal_map_of(draft, vertex)->texture >= 0 &&
           !draft_extras_of(draft, vertex)->tangent[3];
}

static void mapped_texcoord(const struct draft *draft, const struct draft_vertex *vertex,
                            vec2 out) {
    const struct model_map *map = normal_map_of(draft, vertex);
    const float *texcoord =
        map->set ? draft_extras_of(draft, vertex)->second_texcoord : vertex->texcoord;
    for (int i = 0; i < 2; i++)
        out[i] = map->matrix[i][0] * texcoord[0] + map->matrix[i][1] * texcoord[1];
}

/* The tangent's length is proportional to the triangle's area. Returns whether the texture is
 * mirrored on the triangle. */
static bool find_tangent(const struct draft *draft, const uint32_t corners[3], vec3 tangent) {
    struct draft_vertex *vertices = draft_vertices(draft), *first = &vertices[corners[0]];
    vec3 edges[2], facing;
    vec2 start, steps[2];
    mapped_texcoord(draft, first, start);
    for (int i = 0; i < 2; i++) {
        glm_vec3_sub(vertices[corners[i + 1]].position, first->position, edges[i]);
        mapped_texcoord(draft, &vertices[corners[i + 1]], steps[i]);
        glm_vec2_sub(steps[i], start, steps[i]);
    }
    float determinant = glm_vec2_cross(steps[0], steps[1]);
    glm_vec3_cross(edges[0], edges[1], facing);
    glm_vec3_scale(edges[0], steps[1][1], tangent);
    glm_vec3_muladds(edges[1], -steps[0][1], tangent);
    float length = glm_vec3_norm(tangent);
    glm_vec3_scale(tangent, length > 0 ? copysignf(glm_vec3_norm(facing), determinant) / length : 0,
                   tangent);
    return determinant > 0; /* as y runs down the picture */
}

static uint32_t add_copy(struct draft *draft, uint32_t index, vec3 sum, bool is_mirrored) {
    struct draft_vertex vertex = draft_vertices(draft)[index];
    struct draft_extras extras = *draft_extras_of(draft, &vertex);
    vec3 normal = {vertex.normal[0], vertex.normal[1], vertex.normal[2]}, tangent;
    glm_vec3_normalize(normal);
    glm_vec3_copy(sum, tangent);
    glm_vec3_muladds(normal, -glm_vec3_dot(normal, sum), tangent);
    if (!(glm_vec3_norm2(tangent) > 0))
        glm_vec3_cross(normal, fabsf(normal[0]) < 0.7F ? GLM_XUP : GLM_YUP, tangent);
    draft_set_direction(extras.tangent, (double[]){tangent[0], tangent[1], tangent[2]});
    extras.tangent[3] = is_mirrored ? -1 : 1;
    vertex.extras = g_array_append_val(draft->extras, extras)->len - 1;
    return g_array_append_val(draft->vertices, vertex)->len - 1;
}

void step_make_tangents(struct draft *draft) {
    guint count = draft->vertices->len;
    bool any = false;
    for (guint i = 0; i < count; i++)
        any |= lacks_tangent(draft, &draft_vertices(draft)[i]);
    if (!any)
        return;
    /* A vertex on the seam between a mirrored and an unmirrored region is split in two. */
    g_autofree vec3 *sums = g_new0(vec3, 2 * (size_t)count);
    g_autofree uint32_t *copies = g_new0(uint32_t, 2 * (size_t)count);
    for (int pass = 0; pass < 2; pass++) {
        for (guint first = 0; first < draft->indices->len; first += 3) {
            uint32_t *corners = draft_indices(draft) + first;
            vec3 tangent;
            bool is_mirrored = find_tangent(draft, corners, tangent);
            for (int i = 0; i < 3; i++) {
                size_t at = 2 * (size_t)corners[i] + is_mirrored;
                if (pass == 0)
                    glm_vec3_add(sums[at], tangent, sums[at]);
                else if (lacks_tangent(draft, &draft_vertices(draft)[corners[i]]))
                    corners[i] = copies[at] =
                        copies[at] ? copies[at]
                                   : add_copy(draft, corners[i], sums[at], is_mirrored);
            }
        }
    }
    draft_weld(draft);
}
