#include "flat/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct cursor {
    const uint8_t *next;
    size_t left;
};

/* NULL if there is not that much left, now or earlier. */
static const void *take(struct cursor *cursor, uint64_t count, size_t size) {
    const void *start = cursor->next;
    if (!start || count * size > cursor->left)
        return cursor->next = NULL;
    cursor->next += count * size;
    cursor->left -= (size_t)(count * size);
    return start;
}

static bool material_is_sound(const struct model_material *material, uint32_t texture_count) {
    return material->texture >= -1 && material->texture < (int32_t)texture_count &&
           material->alpha_mode <= ALPHA_BLEND && material->wrap[0] <= WRAP_MIRROR &&
           material->wrap[1] <= WRAP_MIRROR;
}

/* A GPU with no memory protection would read wherever a bad index points. */
static bool parts_are_sound(const struct model *model) {
    uint64_t vertices = 0, indices = 0;
    for (uint32_t i = 0; i < model->header.part_count; i++) {
        const struct model_part *part = &model->parts[i];
        if (part->first_vertex != vertices || part->first_index != indices ||
            (vertices += part->vertex_count) > model->header.vertex_count ||
            (indices += part->index_count) > model->header.index_count ||
            part->vertex_count > MODEL_PART_VERTICES_MAX || part->index_count % 3 != 0 ||
            !material_is_sound(&part->material, model->header.texture_count))
            return false;
        for (uint32_t j = 0; j < part->index_count; j++)
            if (model->indices[part->first_index + j] >= part->vertex_count)
                return false;
    }
    return true;
}

static struct model_size measure(const struct model *model) {
    int most[3] = {0};
    float reach_squared = 0;
    for (uint32_t i = 0; i < model->header.vertex_count; i++) {
        const int16_t *at = model->vertices[i].position;
        for (int axis = 0; axis < 3; axis++)
            most[axis] = MAX_OF(most[axis], abs(at[axis]));
        float x = at[0], z = at[2];
        reach_squared = MAX_OF(reach_squared, x * x + z * z);
    }
    struct model_size size = {.reach = sqrtf(reach_squared) / MODEL_POSITION_ONE,
                              .radius = model->header.radius};
    for (int axis = 0; axis < 3; axis++)
        size.half_size[axis] = (float)most[axis] / MODEL_POSITION_ONE;
    return size;
}

bool model_parse(const uint8_t *bytes, size_t size, struct model *model, struct error *err) {
    *model = (struct model){.id = picture_new_id()};
    struct cursor cursor = {bytes, size};
    const struct model_header *header = take(&cursor, 1, sizeof *header);
    if (!header || header->part_count > MODEL_PARTS_MAX ||
        header->texture_count > MODEL_TEXTURES_MAX ||
        !(header->radius > 0.5F && header->radius < OBJECT_RADIUS * 1.001))
        return error_set(err, "the imported model has an impossible header");
    model->header = *header;
    model->parts = take(&cursor, header->part_count, sizeof *model->parts);
    model->vertices = take(&cursor, header->vertex_count, sizeof *model->vertices);
    model->indices = take(&cursor, (header->index_count + UINT64_C(1)) / 2, 2 * sizeof(uint16_t));
    if (!model->indices || !parts_are_sound(model))
        return error_set(err, "the imported model has broken parts");

    model->size = measure(model);
    model->textures = alloc_zeroed(header->texture_count, sizeof *model->textures);
    for (uint32_t i = 0; i < header->texture_count; i++) {
        const uint32_t *length = take(&cursor, 1, sizeof *length);
        const uint8_t *picture = length ? take(&cursor, *length, 1) : NULL;
        if (!picture || !picture_parse(picture, *length, &model->textures[i], err))
            return error_set(err, "the imported model has a broken texture");
    }
    return cursor.left == 0 || error_set(err, "the imported model has the wrong length");
}

void model_clear(struct model *model) {
    free(model->textures);
    *model = (struct model){0};
}

size_t model_gpu_bytes(const struct model *model) {
    size_t bytes = model->header.vertex_count * sizeof *model->vertices +
                   model->header.index_count * sizeof *model->indices;
    for (uint32_t i = 0; i < model->header.texture_count; i++) {
        const struct picture *picture = &model->textures[i];
        bytes += picture_levels_bytes(picture->width_px, picture->height_px, picture->level_count);
    }
    return bytes;
}
