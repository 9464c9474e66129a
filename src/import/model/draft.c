#include "import/model/draft.h"

#include <math.h>
#include <meshoptimizer.h>
#include <string.h>

#include "import/limits.h"

#define WORKING_BYTES_PER_TRIANGLE 130 /* measured; most of it is the simplifier's */

static void clear_image(void *memory) {
    struct draft_image *image = memory;
    g_free(image->name);
    g_bytes_unref(image->bytes);
}

void draft_start(struct draft *draft, struct result *result, const char *path, const char *root) {
    *draft = (struct draft){.files = {result, path, root},
                            .vertices = g_array_new(FALSE, FALSE, sizeof(struct draft_vertex)),
                            .indices = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
                            .materials = g_array_new(FALSE, FALSE, sizeof(struct draft_material)),
                            .images = g_array_new(FALSE, FALSE, sizeof(struct draft_image))};
    g_array_set_clear_func(draft->images, clear_image);
}

void draft_clear(struct draft *draft) {
    g_array_unref(draft->vertices);
    g_array_unref(draft->indices);
    g_array_unref(draft->materials);
    g_array_unref(draft->images);
}

bool draft_allow_triangles(uint64_t count, int extra_bytes, struct error *err) {
    if (count > MODEL_TRIANGLES_MAX)
        return error_set(err, "it is over the limit of 10 million triangles; simplify it first");
    return limits_allow_memory((int64_t)count * (WORKING_BYTES_PER_TRIANGLE + extra_bytes), err);
}

struct draft_material draft_plain_material(void) {
    return (struct draft_material){.flat = {.color = {1, 1, 1, 1}, .texture = -1}};
}

uint32_t draft_add_material(struct draft *draft, const struct draft_material *material) {
    g_array_append_vals(draft->materials, material, 1);
    return draft->materials->len - 1;
}

int draft_find_image(const struct draft *draft, const char *name, bool keeps_alpha) {
    for (guint i = 0; i < draft->images->len; i++) {
        const struct draft_image *image = &g_array_index(draft->images, struct draft_image, i);
        if (image->keeps_alpha == keeps_alpha && strcmp(image->name, name) == 0)
            return (int)i;
    }
    return -1;
}

int draft_add_image(struct draft *draft, const char *name, bool keeps_alpha, GBytes *bytes,
                    const struct error *why_not) {
    if (!bytes) {
        result_go_without(draft->files.result, why_not);
        result_note(draft->files.result, "%s: a surface is plain for want of its texture %s",
                    draft->files.model_path, why_not->text);
    }
    struct draft_image image = {g_strdup(name), bytes, keeps_alpha};
    g_array_append_val(draft->images, image);
    return (int)draft->images->len - 1;
}

void draft_set_normal(struct draft_vertex *vertex, const double normal[3]) {
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    bool is_usable = length > 0 && isfinite(length);
    for (int i = 0; i < 3; i++)
        vertex->normal[i] = (int8_t)(is_usable ? lrint(normal[i] / length * 127) : 0);
}

void draft_add_vertex(struct draft *draft, const struct source_vertex *source, uint32_t material) {
    const double *position = source->position;
    if (!draft->has_origin && isfinite(position[0] + position[1] + position[2])) {
        memcpy(draft->origin, position, sizeof draft->origin);
        draft->has_origin = true;
    }
    struct draft_vertex vertex = {.material = material};
    for (int i = 0; i < 3; i++) /* adding 0 turns -0 into 0, which welds with it */
        vertex.position[i] = (float)(position[i] - draft->origin[i]) + 0.0F;
    for (int i = 0; i < 4; i++)
        vertex.color[i] = (uint8_t)lrintf(fminf(fmaxf(source->color[i], 0), 1) * 255);
    for (int i = 0; i < 2; i++)
        vertex.texel[i] = isfinite(source->texel[i]) ? source->texel[i] : 0;
    draft_set_normal(&vertex, source->normal);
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

void draft_weld(struct draft *draft) {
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
