#include "model/draft.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#include "files/limits.h"

#define WORKING_BYTES_PER_TRIANGLE 130 /* measured; most of it is the simplifier's */

static void clear_image(void *memory) {
    struct draft_image *image = memory;
    g_free(image->name);
    g_bytes_unref(image->bytes);
}

#define LIST_OF(type) g_array_new(FALSE, TRUE, sizeof(type))

void draft_start(struct draft *draft, struct result *result, const struct import_request *request) {
    *draft = (struct draft){.files = {result, request->subject, request->root},
                            .request = request,
                            .vertices = LIST_OF(struct draft_vertex),
                            .indices = LIST_OF(uint32_t),
                            .extras = g_array_set_size(LIST_OF(struct draft_extras), 1),
                            .materials = LIST_OF(struct draft_material),
                            .images = LIST_OF(struct draft_image),
                            .textures = LIST_OF(struct draft_texture),
                            .animation = {.nodes = LIST_OF(struct animation_node),
                                          .joints = LIST_OF(struct draft_joint),
                                          .channels = LIST_OF(struct animation_channel),
                                          .numbers = LIST_OF(float),
                                          .deltas = LIST_OF(struct morph_delta),
                                          .rest_low = {INFINITY, INFINITY, INFINITY},
                                          .rest_high = {-INFINITY, -INFINITY, -INFINITY}}};
    g_array_set_clear_func(draft->images, clear_image);
}

void draft_clear(struct draft *draft) {
    const struct draft_animation *animation = &draft->animation;
    GArray *const lists[] = {draft->vertices,    draft->indices,    draft->extras,
                             draft->materials,   draft->images,     draft->textures,
                             animation->nodes,   animation->joints, animation->channels,
                             animation->numbers, animation->deltas};
    for (int i = 0; i < COUNT_OF(lists); i++)
        g_array_unref(lists[i]);
}

bool draft_allow_triangles(uint64_t count, int extra_bytes, struct error *err) {
    if (count > MODEL_TRIANGLES_MAX)
        return error_set(err, "it is over the limit of 10 million triangles; simplify it first");
    return limits_allow_memory((int64_t)count * (WORKING_BYTES_PER_TRIANGLE + extra_bytes), err);
}

struct draft_material draft_plain_material(void) {
    const float usual = DIELECTRIC_REFLECTANCE;
    struct draft_material material = {.flat = {.color = {1, 1, 1, 1},
                                               .roughness = 0.5F,
                                               .reflectance = {usual, usual, usual, 1}}};
    for (int kind = 0; kind < MAP_COUNT; kind++)
        material.flat.maps[kind] = (struct model_map){{{1, 0, 0}, {0, 1, 0}}, .texture = -1};
    return material;
}

uint32_t draft_add_material(struct draft *draft, const struct draft_material *material) {
    g_array_append_vals(draft->materials, material, 1);
    return draft->materials->len - 1;
}

struct draft_material *draft_material_at(const struct draft *draft, uint32_t index) {
    return &g_array_index(draft->materials, struct draft_material, index);
}

int draft_find_image(const struct draft *draft, const char *name) {
    for (guint i = 0; i < draft->images->len; i++) {
        const struct draft_image *image = &g_array_index(draft->images, struct draft_image, i);
        if (strcmp(image->name, name) == 0)
            return (int)i;
    }
    return -1;
}

int draft_add_image(struct draft *draft, const char *name, GBytes *bytes,
                    const struct error *why_not) {
    if (!bytes) {
        result_go_without(draft->files.result, why_not);
        result_note(draft->files.result, draft->files.model_path,
                    "a surface is shown without its texture %s", why_not->text);
    }
    struct draft_image image = {g_strdup(name), bytes};
    g_array_append_val(draft->images, image);
    return (int)draft->images->len - 1;
}

int draft_read_image(struct draft *draft, const char *from, const char *name) {
    /* MTL files in different folders may use one name for different files, so the path is the
     * key. */
    g_autofree char *path = files_find(&draft->files, from, name);
    int image = draft_find_image(draft, path ? path : name);
    if (image >= 0)
        return image;
    struct error err;
    GBytes *bytes = files_read(&draft->files, from, name, PICTURE_MAX_BYTES, &err);
    return draft_add_image(draft, path ? path : name, bytes, &err);
}

struct draft_texture draft_texture_of(int image) {
    return (struct draft_texture){.images = {image, -1, -1, -1}, .sources = {0, 1, 2, 3}};
}

int draft_add_texture(struct draft *draft, const struct draft_texture *texture) {
    bool has_image = false;
    for (int i = 0; i < 4; i++)
        has_image |= texture->images[i] >= 0 &&
                     g_array_index(draft->images, struct draft_image, texture->images[i]).bytes;
    if (!has_image)
        return -1;
    for (guint i = 0; i < MIN(draft->textures->len, MODEL_TEXTURES_MAX); i++)
        if (memcmp(draft->textures->data + i * sizeof *texture, (const char *)texture,
                   sizeof *texture) == 0)
            return (int)i;
    return (int)g_array_append_vals(draft->textures, texture, 1)->len - 1;
}

void draft_set_direction(int8_t out[3], const double direction[3]) {
    double length = sqrt(direction[0] * direction[0] + direction[1] * direction[1] +
                         direction[2] * direction[2]);
    bool is_usable = length > 0 && isfinite(length);
    for (int i = 0; i < 3; i++)
        out[i] = (int8_t)(is_usable ? lrint(direction[i] / length * 127) : 0);
}

void draft_add_vertex(struct draft *draft, const struct source_vertex *source, uint32_t material) {
    const double *position = source->position;
    if (!draft->has_origin && isfinite(position[0] + position[1] + position[2])) {
        memcpy(draft->origin, position, sizeof draft->origin);
        draft->has_origin = true;
    }
    struct draft_vertex vertex = {.material = material};
    for (int i = 0; i < 3; i++) /* adding 0 changes -0 to 0, so that the two weld */
        vertex.position[i] = (float)(position[i] - draft->origin[i]) + 0.0F;
    for (int i = 0; i < 4; i++)
        vertex.color[i] = (uint8_t)lrintf(fminf(fmaxf(source->color[i], 0), 1) * 255);
    for (int i = 0; i < 2; i++)
        vertex.texcoord[i] = isfinite(source->texcoord[i]) ? source->texcoord[i] : 0;
    draft_set_direction(vertex.normal, source->normal);
    if (source->extras)
        vertex.extras = g_array_append_vals(draft->extras, source->extras, 1)->len - 1;
    g_array_append_val(draft->vertices, vertex);
}

void draft_add_triangle(struct draft *draft, uint32_t a, uint32_t b, uint32_t c) {
    g_array_append_vals(draft->indices, (uint32_t[]){a, b, c}, 3);
}

struct draft_vertex *draft_vertices(const struct draft *draft) {
    return (struct draft_vertex *)(void *)draft->vertices->data;
}

uint32_t *draft_indices(const struct draft *draft) {
    return (uint32_t *)(void *)draft->indices->data;
}

struct draft_extras *draft_extras_of(const struct draft *draft, const struct draft_vertex *vertex) {
    return &g_array_index(draft->extras, struct draft_extras, vertex->extras);
}

/* Entry 0, which is all zero, keeps its index. */
static void merge_equal_extras(struct draft *draft) {
    const size_t size = sizeof(struct draft_extras), before = draft->extras->len;
    g_autofree uint32_t *remap = g_new(uint32_t, before);
    size_t after =
        meshopt_generateVertexRemap(remap, NULL, before, draft->extras->data, before, size);
    meshopt_remapVertexBuffer(draft->extras->data, draft->extras->data, before, size, remap);
    g_array_set_size(draft->extras, (guint)after);
    for (guint i = 0; i < draft->vertices->len; i++)
        draft_vertices(draft)[i].extras = remap[draft_vertices(draft)[i].extras];
}

void draft_weld(struct draft *draft) {
    if (draft->extras->len > 1)
        merge_equal_extras(draft);
    const size_t size = sizeof(struct draft_vertex);
    size_t before = draft->vertices->len, index_count = draft->indices->len;
    g_autofree uint32_t *remap = g_new(uint32_t, before + 1);
    guint after = (guint)meshopt_generateVertexRemap(remap, draft_indices(draft), index_count,
                                                     draft_vertices(draft), before, size);
    GArray *welded = g_array_set_size(g_array_sized_new(FALSE, FALSE, size, after), after);
    meshopt_remapVertexBuffer(welded->data, draft_vertices(draft), before, size, remap);
    meshopt_remapIndexBuffer(draft_indices(draft), draft_indices(draft), index_count, remap);
    g_array_unref(draft->vertices);
    draft->vertices = welded;
}

uint32_t *draft_position_ids(const struct draft *draft) {
    size_t count = draft->vertices->len;
    uint32_t *ids = g_new(uint32_t, count + 1);
    struct meshopt_Stream positions = {draft_vertices(draft), 3 * sizeof(float),
                                       sizeof(struct draft_vertex)};
    meshopt_generateVertexRemapMulti(ids, draft_indices(draft), draft->indices->len, count,
                                     &positions, 1);
    return ids;
}
