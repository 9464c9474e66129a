#include "model/steps/parts.h"

#include <cglm/cglm.h>
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#define INWARD_FROM                                                                                \
    0.5 /* the mean cosine between a surface's normals and the way to the middle                   \
         */
#define CACHE_MISSES_ALLOWED 1.05F /* up to 5% more vertex cache misses, for less overdraw */

struct splitter {
    const struct draft *draft;
    struct parts out;
    /* For each of the draft's vertices: the latest part that uses it, counted from 1. */
    uint32_t *part_of;
    /* For each of the draft's vertices: its index in that part. */
    uint16_t *index_in_part;
    uint8_t roots[256]; /* the square root of the linear light of each sRGB value */
};

static void add_triangles(const struct draft *draft, bool see_through, GPtrArray *lists) {
    const uint32_t *indices = draft_indices(draft);
    for (guint i = 0; i < draft->indices->len; i += 3) {
        uint32_t material = draft_vertices(draft)[indices[i]].material;
        if (material_is_see_through(&draft_material_at(draft, material)->flat) == see_through)
            g_array_append_vals(lists->pdata[material], &indices[i], 3);
    }
}

/* Lists each material's triangles, in an order that suits the GPU's vertex cache. Among opaque
 * triangles, those that tend to hide others come first. */
static GPtrArray *sort_by_material(struct draft *draft) {
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < draft->materials->len; i++)
        g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    uint32_t *indices = draft_indices(draft);
    meshopt_optimizeVertexCache(indices, indices, draft->indices->len, draft->vertices->len);
    add_triangles(draft, true, lists);
    meshopt_optimizeOverdraw(indices, indices, draft->indices->len, draft_vertices(draft)->position,
                             draft->vertices->len, sizeof(struct draft_vertex),
                             CACHE_MISSES_ALLOWED);
    add_triangles(draft, false, lists);
    return lists;
}

/* The hash must mix its inputs well. If it were a sum of the two ends, the hashes around any open
 * boundary would cancel out too. */
static uint64_t edge_hash(uint32_t from, uint32_t to) {
    uint64_t hash = (uint64_t)from << 32 | to;
    for (int round = 0; round < 3; round++)
        hash = (hash ^ hash >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

/* In a closed surface every edge occurs once in each direction, so the edges' hashes cancel out. */
static bool is_open(const GArray *triangles, const uint32_t *ids) {
    const uint32_t *indices = (const uint32_t *)(void *)triangles->data;
    uint64_t balance = 0;
    for (guint i = 0; i < triangles->len; i++) {
        uint32_t from = ids[indices[i]], to = ids[indices[i - i % 3 + (i + 1) % 3]];
        balance += edge_hash(from, to) - edge_hash(to, from);
    }
    return balance != 0;
}

/* Whether a surface faces the model's middle, as the walls of a room do. The viewer must be able to
 * look in through such a surface. */
static bool faces_inward(const struct draft *draft, const GArray *triangles) {
    const uint32_t *indices = (const uint32_t *)(void *)triangles->data;
    double outward = 0, most = 0;
    for (guint i = 0; i < triangles->len; i += 3) {
        float *corners[3];
        for (int j = 0; j < 3; j++)
            corners[j] = draft_vertices(draft)[indices[i + j]].position;
        vec3 one, other, normal, middle;
        glm_vec3_sub(corners[1], corners[0], one);
        glm_vec3_sub(corners[2], corners[0], other);
        glm_vec3_cross(one, other, normal);
        glm_vec3_add(corners[0], corners[1], middle);
        glm_vec3_add(middle, corners[2], middle);
        outward += glm_vec3_dot(normal, middle);
        most += glm_vec3_norm(normal) * glm_vec3_norm(middle);
    }
    return outward < -INWARD_FROM * most;
}

static bool takes_roots(const struct splitter *splitter, const struct model_material *material) {
    return !splitter->draft->request->model.is_for_phong && !material->is_unlit;
}

static void add_vertex(struct splitter *splitter, struct model_part *part,
                       const struct draft_vertex *from) {
    const struct draft_extras *extras = draft_extras_of(splitter->draft, from);
    struct model_vertex vertex = {
        .texels = {{from->texcoord[0], from->texcoord[1]},
                   {extras->second_texcoord[0], extras->second_texcoord[1]}}};
    memcpy(vertex.normal, from->normal, sizeof vertex.normal);
    memcpy(vertex.tangent, extras->tangent, sizeof vertex.tangent);
    for (int i = 0; i < 4; i++) {
        vertex.color[i] = i < 3 && takes_roots(splitter, &part->material)
                              ? splitter->roots[from->color[i]]
                              : from->color[i];
        part->material.has_vertex_colors |= from->color[i] < UINT8_MAX;
    }
    part->vertex_count++;
    for (int i = 0; i < 3; i++) {
        vertex.position[i] =
            (int16_t)lrintf(CLAMP_TO(from->position[i], -1, 1) * MODEL_POSITION_ONE);
        part->centre[i] += (from->position[i] - part->centre[i]) / (float)part->vertex_count;
    }
    g_array_append_val(splitter->out.vertices, vertex);
    if (part->motion == PART_DEFORMED)
        g_array_append_vals(splitter->out.deformed, &from->extras, 1);
}

static void add_parts(struct splitter *splitter, const struct draft_material *material,
                      const GArray *triangles) {
    struct parts *out = &splitter->out;
    struct model_part *part = NULL;
    for (guint i = 0; i < triangles->len; i++) {
        if (!part || (i % 3 == 0 && part->vertex_count + 3 > MODEL_PART_VERTICES_MAX)) {
            struct model_part fresh = {
                .material = material->flat,
                .first_vertex = out->vertices->len,
                .first_index = out->indices->len,
                .motion = material->motion,
                .mover = material->motion == PART_DEFORMED ? out->deformed->len : material->joint};
            g_array_append_val(out->parts, fresh);
            part = &g_array_index(out->parts, struct model_part, out->parts->len - 1);
        }
        uint32_t index = g_array_index(triangles, uint32_t, i);
        if (splitter->part_of[index] != out->parts->len) {
            splitter->part_of[index] = out->parts->len;
            splitter->index_in_part[index] = (uint16_t)part->vertex_count;
            add_vertex(splitter, part, &draft_vertices(splitter->draft)[index]);
        }
        g_array_append_val(out->indices, splitter->index_in_part[index]);
        part->index_count++;
    }
}

struct parts parts_split(struct draft *draft) {
    g_autofree uint32_t *part_of = g_new0(uint32_t, draft->vertices->len);
    g_autofree uint16_t *index_in_part = g_new(uint16_t, draft->vertices->len);
    struct splitter splitter = {draft,
                                {g_array_new(FALSE, FALSE, sizeof(struct model_part)),
                                 g_array_new(FALSE, FALSE, sizeof(struct model_vertex)),
                                 g_array_new(FALSE, TRUE, sizeof(uint16_t)),
                                 g_array_new(FALSE, FALSE, sizeof(uint32_t))},
                                part_of,
                                index_in_part,
                                {0}};
    for (int i = 0; i < 256; i++)
        splitter.roots[i] = (uint8_t)lrintf(255 * sqrtf(linear_from_srgb((float)i / 255)));
    g_autoptr(GPtrArray) lists = sort_by_material(draft);
    g_autofree uint32_t *ids = draft_position_ids(draft);
    for (int see_through = 0; see_through < 2; see_through++) {
        for (guint i = 0; i < lists->len; i++) {
            struct draft_material material = *draft_material_at(draft, i);
            if (material_is_see_through(&material.flat) != see_through)
                continue;
            material.flat.shows_back |= material.shows_back_if_open &&
                                        is_open(lists->pdata[i], ids) &&
                                        !faces_inward(draft, lists->pdata[i]);
            for (int c = 0; c < 3 && takes_roots(&splitter, &material.flat); c++)
                material.flat.color[c] = sqrtf(linear_from_srgb(material.flat.color[c]));
            add_parts(&splitter, &material, lists->pdata[i]);
        }
    }
    return splitter.out;
}

void parts_clear(struct parts *parts) {
    g_array_unref(parts->parts);
    g_array_unref(parts->vertices);
    g_array_unref(parts->indices);
    g_array_unref(parts->deformed);
}
