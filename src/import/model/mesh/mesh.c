#include "model/mesh/mesh.h"

#include <cglm/cglm.h>
#include <string.h>

#include "files/limits.h"
#include "model/mesh/polygon.h"

#define POSITIONS_MAX (3 * MODEL_TRIANGLES_MAX)
#define BYTES_PER_POSITION 24
#define BYTES_PER_TRIANGLE 20 /* in addition to what the later steps need */
#define CHECKED_EVERY_FACES 4096
#define SCAN_ROUGHNESS 0.85F
#define RECENT_VERTICES_MAX (1U << 20)

struct polygon {
    uint32_t corner_count, material;
};

/* Which form of a material a face gets, depending on the attributes that the face has. */
enum variant {
    VARIANT_AS_GIVEN,
    VARIANT_UNTEXTURED,
    VARIANT_COLORED,
    VARIANT_COUNT,
};

struct finisher {
    const struct mesh *mesh;
    uint32_t *variants; /* for each variant, its material's index in the draft, plus 1 */
    /* A hash cache of vertex indices plus 1; welding finds the duplicates that it misses. */
    uint32_t *recent;
    uint32_t recent_mask;
    GArray *vertices, *points, *triangles; /* scratch space for one face */
};

#define LIST_OF(type) g_array_new(FALSE, FALSE, sizeof(type))

struct mesh_material mesh_plain_material(void) {
    struct mesh_material material = {draft_plain_material(), {1, 1}, {0, 0}, {1, 1, 1}};
    material.draft.flat.shows_back = true;
    return material;
}

struct mesh mesh_start(struct draft *draft) {
    struct mesh mesh = {draft,
                        LIST_OF(vec3),
                        LIST_OF(vec3),
                        LIST_OF(vec2),
                        LIST_OF(vec3),
                        LIST_OF(struct corner),
                        LIST_OF(struct polygon),
                        LIST_OF(struct mesh_material),
                        .full_color = 1};
    struct mesh_material bare = mesh_plain_material();
    bare.draft.is_bare = true;
    mesh_add_material(&mesh, &bare);
    return mesh;
}

void mesh_clear(struct mesh *mesh) {
    GArray *const lists[] = {mesh->positions, mesh->normals, mesh->texcoords, mesh->colors,
                             mesh->corners,   mesh->faces,   mesh->materials};
    for (int i = 0; i < COUNT_OF(lists); i++)
        g_array_unref(lists[i]);
}

bool mesh_allow(uint64_t positions, uint64_t triangles, struct error *err) {
    if (!draft_allow_triangles(triangles, BYTES_PER_TRIANGLE, err))
        return false;
    if (positions > POSITIONS_MAX)
        return error_set(err, "it is over the limit of 30 million points; simplify it first");
    return limits_allow_memory((int64_t)positions * BYTES_PER_POSITION, err);
}

void mesh_add_position(struct mesh *mesh, const double position[3]) {
    if (mesh->positions->len == 0 && isfinite(position[0] + position[1] + position[2]))
        memcpy(mesh->origin, position, sizeof mesh->origin);
    g_array_append_vals(mesh->positions,
                        (vec3){(float)(position[0] - mesh->origin[0]),
                               (float)(position[1] - mesh->origin[1]),
                               (float)(position[2] - mesh->origin[2])},
                        1);
}

void mesh_add_normal(struct mesh *mesh, const double normal[3]) {
    g_array_append_vals(mesh->normals, (vec3){(float)normal[0], (float)normal[1], (float)normal[2]},
                        1);
}

void mesh_add_texcoord(struct mesh *mesh, const double texcoord[2]) {
    g_array_append_vals(mesh->texcoords, (vec2){(float)texcoord[0], (float)texcoord[1]}, 1);
}

void mesh_set_color(struct mesh *mesh, uint32_t index, const double color[3]) {
    while (mesh->colors->len <= index)
        g_array_append_vals(mesh->colors, (vec3){NAN}, 1);
    float *own = g_array_index(mesh->colors, vec3, index);
    glm_vec3_copy((vec3){(float)color[0], (float)color[1], (float)color[2]}, own);
    mesh->brightest = glm_max(glm_vec3_max(own), mesh->brightest);
}

uint32_t mesh_add_material(struct mesh *mesh, const struct mesh_material *material) {
    return g_array_append_vals(mesh->materials, material, 1)->len - 1;
}

struct mesh_material mesh_textured_material(struct mesh *mesh, int image) {
    struct mesh_material material = mesh_plain_material();
    struct draft_texture texture = draft_texture_of(image);
    texture.stays_srgb = mesh->draft->request->model.is_for_phong;
    material.draft.flat.maps[MAP_COLOR].texture = draft_add_texture(mesh->draft, &texture);
    material.draft.flat.roughness = SCAN_ROUGHNESS;
    return material;
}

void mesh_add_corner(struct mesh *mesh, struct corner corner) {
    g_array_append_val(mesh->corners, corner);
}

bool mesh_end_face(struct mesh *mesh, uint32_t material, struct error *err) {
    struct polygon face = {mesh->corners->len - mesh->corners_in_faces, material};
    if (face.corner_count < 3) {
        g_array_set_size(mesh->corners, mesh->corners_in_faces);
        return true;
    }
    mesh->corners_in_faces = mesh->corners->len;
    mesh->triangles += face.corner_count - 2;
    return g_array_append_val(mesh->faces, face)->len % CHECKED_EVERY_FACES ||
           mesh_allow(mesh->positions->len, mesh->triangles, err);
}

/* Returns NULL if the corner has no value in this list. */
static float *pick(GArray *list, uint32_t index, size_t floats) {
    float *values = index < list->len ? (float *)(void *)list->data + index * floats : NULL;
    return values && !isnan(values[0]) ? values : NULL;
}

static bool has_maps(const struct mesh_material *material) {
    bool any = false;
    for (int kind = 0; kind < MAP_COUNT; kind++)
        any |= material->draft.flat.maps[kind].texture >= 0;
    return any;
}

/* A texture takes priority over vertex colours, which scanners write as a coarser copy of the
 * texture. */
static enum variant variant_for(const struct mesh *mesh, const struct mesh_material *material,
                                const struct corner *corners, uint32_t count) {
    bool has_color = false, has_texcoord = false;
    for (uint32_t i = 0; i < count; i++) {
        has_color |= pick(mesh->colors, corners[i].color, 3) != NULL;
        has_texcoord |= pick(mesh->texcoords, corners[i].texcoord, 2) != NULL;
    }
    if (has_texcoord && material->draft.flat.maps[MAP_COLOR].texture >= 0)
        return VARIANT_AS_GIVEN;
    if (has_color)
        return VARIANT_COLORED;
    return has_texcoord || !has_maps(material) ? VARIANT_AS_GIVEN : VARIANT_UNTEXTURED;
}

static uint32_t add_variant(const struct mesh *mesh, const struct mesh_material *material,
                            enum variant variant) {
    struct draft_material own = material->draft;
    if (variant == VARIANT_AS_GIVEN)
        return draft_add_material(mesh->draft, &own);
    if (variant == VARIANT_UNTEXTURED && mesh->texcoords->len == 0)
        result_note(mesh->draft->files.result, mesh->draft->files.model_path,
                    "it is shown without its textures, as it has no texture coordinates; export it "
                    "with UVs");
    if (own.flat.maps[MAP_GLOW].texture >= 0)
        glm_vec3_zero(own.flat.glow);
    for (int kind = 0; kind < MAP_COUNT; kind++)
        own.flat.maps[kind].texture = -1;
    memcpy(own.flat.color, material->plain_color, sizeof material->plain_color);
    if (variant == VARIANT_COLORED) {
        glm_vec3_one(own.flat.color);
        own.flat.roughness = mesh->is_scan ? SCAN_ROUGHNESS : own.flat.roughness;
        own.is_bare = false;
        own.is_printed = !mesh->is_scan;
    }
    return draft_add_material(mesh->draft, &own);
}

/* Returns the index of the vertex that was added last. If the cache has an equal vertex, drops the
 * new vertex and returns the earlier index. */
static uint32_t share_vertex(const struct finisher *finisher) {
    struct draft *draft = finisher->mesh->draft;
    uint32_t last = draft->vertices->len - 1, words[sizeof(struct draft_vertex) / 4];
    memcpy(words, &draft_vertices(draft)[last], sizeof words);
    uint64_t hash = 0;
    for (int i = 0; i < COUNT_OF(words); i++)
        hash = (hash + words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    uint32_t *slot = &finisher->recent[hash >> 40 & finisher->recent_mask];
    if (*slot && memcmp((const char *)&draft_vertices(draft)[*slot - 1], words, sizeof words) == 0)
        g_array_set_size(draft->vertices, last);
    else
        *slot = last + 1;
    return *slot - 1;
}

static uint32_t add_vertex(const struct finisher *finisher, const struct corner *corner,
                           const struct mesh_material *material, enum variant variant,
                           uint32_t draft_material) {
    const struct mesh *mesh = finisher->mesh;
    const float *position = g_array_index(mesh->positions, vec3, corner->position);
    const float *normal = pick(mesh->normals, corner->normal, 3);
    const float *color = variant == VARIANT_COLORED ? pick(mesh->colors, corner->color, 3) : NULL;
    const float *texcoord =
        variant == VARIANT_AS_GIVEN ? pick(mesh->texcoords, corner->texcoord, 2) : NULL;
    struct source_vertex vertex = {.color = {1, 1, 1, 1}};
    for (int i = 0; i < 3; i++) {
        vertex.position[i] = position[i];
        vertex.normal[i] = normal ? normal[i] : 0;
        vertex.color[i] = color ? color[i] / mesh->full_color : 1;
    }
    if (texcoord && has_maps(material)) {
        vertex.texcoord[0] = material->scale[0] * texcoord[0] + material->offset[0];
        vertex.texcoord[1] = 1 - (material->scale[1] * texcoord[1] + material->offset[1]);
    }
    draft_add_vertex(mesh->draft, &vertex, draft_material);
    return share_vertex(finisher);
}

/* The shader flips the normal of a triangle that is seen from behind, so the winding has to agree
 * with the normals. */
static void add_triangle(struct draft *draft, const uint32_t *vertices, const uint32_t corners[3]) {
    struct draft_vertex *own[3];
    vec3 one, other, facing, given = {0};
    for (int i = 0; i < 3; i++) {
        own[i] = &draft_vertices(draft)[vertices[corners[i]]];
        glm_vec3_add(given, (vec3){own[i]->normal[0], own[i]->normal[1], own[i]->normal[2]}, given);
    }
    glm_vec3_sub(own[1]->position, own[0]->position, one);
    glm_vec3_sub(own[2]->position, own[0]->position, other);
    glm_vec3_cross(one, other, facing);
    bool flip = glm_vec3_dot(facing, given) < 0;
    draft_add_triangle(draft, vertices[corners[0]], vertices[corners[1 + flip]],
                       vertices[corners[2 - flip]]);
}

static void *reserve(GArray *list, uint32_t count) {
    return (list->len < count ? g_array_set_size(list, count) : list)->data;
}

static bool add_face(const struct finisher *finisher, struct polygon face,
                     const struct corner *corners, struct error *err) {
    const struct mesh *mesh = finisher->mesh;
    const struct mesh_material *material =
        &g_array_index(mesh->materials, struct mesh_material, face.material);
    enum variant variant = variant_for(mesh, material, corners, face.corner_count);
    uint32_t *made = &finisher->variants[face.material * VARIANT_COUNT + variant];
    if (!*made)
        *made = 1 + add_variant(mesh, material, variant);

    uint32_t *vertices = reserve(finisher->vertices, face.corner_count);
    const float **points = reserve(finisher->points, face.corner_count);
    uint32_t *triangles = reserve(finisher->triangles, 3 * face.corner_count);
    for (uint32_t i = 0; i < face.corner_count; i++) {
        if (corners[i].position >= mesh->positions->len)
            return error_set(err, "an index is out of range; export it again");
        vertices[i] = add_vertex(finisher, &corners[i], material, variant, *made - 1);
        points[i] = g_array_index(mesh->positions, vec3, corners[i].position);
    }
    if (!polygon_triangulate(points, face.corner_count, triangles))
        return error_set(err, "a face is over the limit of %d corners; export it as triangles",
                         CONCAVE_CORNERS_MAX);
    for (size_t i = 0; i < face.corner_count - 2; i++)
        add_triangle(mesh->draft, vertices, triangles + 3 * i);
    return true;
}

bool mesh_finish(struct mesh *mesh, struct error *err) {
    if (!mesh_allow(mesh->positions->len, mesh->triangles, err))
        return false;
    uint32_t recent_count = MIN_OF(1U << g_bit_storage(mesh->corners->len), RECENT_VERTICES_MAX);
    g_autofree uint32_t *variants = g_new0(uint32_t, (size_t)mesh->materials->len * VARIANT_COUNT);
    g_autofree uint32_t *recent = g_new0(uint32_t, recent_count);
    g_autoptr(GArray) vertices = LIST_OF(uint32_t);
    g_autoptr(GArray) points = LIST_OF(const float *);
    g_autoptr(GArray) triangles = LIST_OF(uint32_t);
    const struct finisher finisher = {mesh,     variants, recent,   recent_count - 1,
                                      vertices, points,   triangles};
    bool ok = true;
    for (guint i = 0, first = 0; ok && i < mesh->faces->len; i++) {
        struct polygon face = g_array_index(mesh->faces, struct polygon, i);
        ok = add_face(&finisher, face, &g_array_index(mesh->corners, struct corner, first), err);
        first += face.corner_count;
    }
    return ok;
}
