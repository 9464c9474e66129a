/* Cutting the mesh into parts with one material and 16-bit indices each. */
#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#include "import/model/steps.h"
#include "import/model/textures.h"

struct packer {
    const struct draft *draft;
    GArray *parts, *vertices, *indices;
    /* For each of the draft's vertices: the part that has it, counted from 1, and its index there.
     */
    uint32_t *part_of;
    uint16_t *index_in_part;
    float radius;
};

static struct draft_material *material_at(const struct draft *draft, guint index) {
    return &g_array_index(draft->materials, struct draft_material, index);
}

/* The triangles of each material, in an order that suits the GPU's vertex cache. */
static GPtrArray *sort_by_material(struct draft *draft) {
    uint32_t *indices = draft_indices(draft);
    meshopt_optimizeVertexCache(indices, indices, draft->indices->len, draft->vertices->len);
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < draft->materials->len; i++)
        g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    for (guint i = 0; i < draft->indices->len; i += 3)
        g_array_append_vals(lists->pdata[draft_vertices(draft)[indices[i]].material], &indices[i],
                            3);
    return lists;
}

/* It must mix well: a hash that is a sum of its two ends would cancel round any rim. */
static uint64_t edge_hash(uint32_t from, uint32_t to) {
    uint64_t hash = (uint64_t)from << 32 | to;
    for (int round = 0; round < 3; round++)
        hash = (hash ^ hash >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

/* In a closed surface every edge is run once each way, so their hashes cancel out. */
static bool is_open(const GArray *triangles, const uint32_t *ids) {
    const uint32_t *indices = (const uint32_t *)(void *)triangles->data;
    uint64_t balance = 0;
    for (guint i = 0; i < triangles->len; i++) {
        uint32_t from = ids[indices[i]], to = ids[indices[i - i % 3 + (i + 1) % 3]];
        balance += edge_hash(from, to) - edge_hash(to, from);
    }
    return balance != 0;
}

static void add_corner(struct packer *packer, struct model_part *part, uint32_t index) {
    if (packer->part_of[index] != packer->parts->len) {
        const struct draft_vertex *from = &draft_vertices(packer->draft)[index];
        struct model_vertex vertex = {.texel = {from->texel[0], from->texel[1]}};
        memcpy(vertex.normal, from->normal, sizeof vertex.normal);
        memcpy(vertex.color, from->color, sizeof vertex.color);
        part->vertex_count++;
        for (int i = 0; i < 3; i++) {
            vertex.position[i] =
                (int16_t)lrintf(CLAMP_TO(from->position[i], -1, 1) * MODEL_POSITION_ONE);
            part->centre[i] += (from->position[i] - part->centre[i]) / (float)part->vertex_count;
        }
        float reach = hypotf(hypotf(from->position[0], from->position[1]), from->position[2]);
        packer->radius = fmaxf(packer->radius, reach);
        g_array_append_val(packer->vertices, vertex);
        packer->part_of[index] = packer->parts->len;
        packer->index_in_part[index] = (uint16_t)(part->vertex_count - 1);
    }
    g_array_append_val(packer->indices, packer->index_in_part[index]);
    part->index_count++;
}

static void add_parts(struct packer *packer, const struct model_material *material,
                      const GArray *triangles) {
    struct model_part *part = NULL;
    for (guint i = 0; i < triangles->len; i++) {
        if (!part || (i % 3 == 0 && part->vertex_count + 3 > MODEL_PART_VERTICES_MAX)) {
            struct model_part fresh = {.material = *material,
                                       .first_vertex = packer->vertices->len,
                                       .first_index = packer->indices->len};
            g_array_append_val(packer->parts, fresh);
            part = &g_array_index(packer->parts, struct model_part, packer->parts->len - 1);
        }
        add_corner(packer, part, g_array_index(triangles, uint32_t, i));
    }
}

static void cut_into_parts(struct packer *packer, struct draft *draft,
                           const int *texture_of_image) {
    g_autoptr(GPtrArray) lists = sort_by_material(draft);
    g_autofree uint32_t *ids = draft_position_ids(draft);
    for (int blends = 0; blends < 2; blends++) {
        for (guint i = 0; i < lists->len; i++) {
            struct model_material material = material_at(draft, i)->flat;
            if ((material.alpha_mode == ALPHA_BLEND) != blends)
                continue;
            material.shows_back |=
                material_at(draft, i)->shows_back_if_open && is_open(lists->pdata[i], ids);
            material.texture = material.texture < 0 ? -1 : texture_of_image[material.texture];
            add_parts(packer, &material, lists->pdata[i]);
        }
    }
}

static void put_in_front(struct result *result, GArray *array) {
    size_t size = (size_t)array->len * g_array_get_element_size(array);
    memcpy(result_reserve_in_front(result, size), array->data, size);
}

bool step_pack(struct draft *draft, uint32_t source_triangles, const struct import_request *request,
               struct error *err) {
    if (draft->indices->len == 0)
        return error_set(err,
                         "nothing is left of it after simplifying; raise object.max_triangles");
    if (draft->images->len > MODEL_TEXTURES_MAX)
        return error_set(err, "it is over the limit of %d textures", MODEL_TEXTURES_MAX);
    g_autofree int *texture_of_image = g_new(int, draft->images->len + 1);
    uint32_t texture_count = textures_make(draft, request, texture_of_image);

    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct model_part));
    g_autoptr(GArray) vertices = g_array_new(FALSE, FALSE, sizeof(struct model_vertex));
    g_autoptr(GArray) indices = g_array_new(FALSE, TRUE, sizeof(uint16_t));
    g_autofree uint32_t *part_of = g_new0(uint32_t, draft->vertices->len);
    g_autofree uint16_t *index_in_part = g_new(uint16_t, draft->vertices->len);
    struct packer packer = {draft, parts, vertices, indices, part_of, index_in_part, 1};
    cut_into_parts(&packer, draft, texture_of_image);
    if (parts->len > MODEL_PARTS_MAX)
        return error_set(err, "it is over the limit of %d materials", MODEL_PARTS_MAX);

    struct model_header header = {parts->len,   vertices->len,    texture_count,
                                  indices->len, source_triangles, packer.radius};
    struct result *result = draft->files.result;
    /* The textures are in place already: a second copy of them is more than a small board holds. */
    put_in_front(result, g_array_set_size(indices, indices->len + indices->len % 2));
    put_in_front(result, vertices);
    put_in_front(result, parts);
    memcpy(result_reserve_in_front(result, sizeof header), &header, sizeof header);
    return true;
}
