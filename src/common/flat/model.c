#include "flat/model.h"

#include <math.h>
#include <stdlib.h>

struct cursor {
    const uint8_t *next;
    size_t left;
};

/* Returns NULL if too few bytes are left, and on every call after that. */
static const void *take(struct cursor *cursor, uint64_t count, size_t size) {
    const void *start = cursor->next;
    if (!start || count * size > cursor->left)
        return cursor->next = NULL;
    cursor->next += count * size;
    cursor->left -= (size_t)(count * size);
    return start;
}

static bool material_is_sound(const struct model_material *material, uint32_t texture_count) {
    bool ok = material->alpha_mode <= ALPHA_BLEND;
    for (const struct model_map *map = material->maps; map < material->maps + MAP_COUNT; map++)
        ok &= map->texture >= -1 && map->texture < (int32_t)texture_count &&
              map->wrap[0] <= WRAP_MIRROR && map->wrap[1] <= WRAP_MIRROR;
    return ok;
}

static bool motion_is_sound(const struct model_part *part,
                            const struct animation_header *animation) {
    if (part->motion == PART_RIGID)
        return part->mover < animation->joint_count;
    return part->motion == PART_STILL ||
           (part->motion == PART_DEFORMED &&
            (uint64_t)part->mover + part->vertex_count <= animation->vertex_count);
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
            !motion_is_sound(part, &model->header.animation) ||
            !material_is_sound(&part->material, model->header.texture_count))
            return false;
        for (uint32_t j = 0; j < part->index_count; j++)
            if (model->indices[part->first_index + j] >= part->vertex_count)
                return false;
    }
    return true;
}

static bool size_is_sound(const struct model_size *size) {
    bool ok = size->radius > 0.5F && size->radius < MODEL_RADIUS_MAX && size->reach >= 0 &&
              size->reach < MODEL_RADIUS_MAX;
    for (int i = 0; i < 3; i++)
        ok &= fabsf(size->middle[i]) < MODEL_RADIUS_MAX && size->half_size[i] >= 0 &&
              size->half_size[i] < MODEL_RADIUS_MAX;
    return ok && size->foot[0] <= size->half_size[0] && size->foot[1] <= size->half_size[2];
}

static bool take_animation(struct cursor *cursor, const struct animation_header *header,
                           struct animation *animation) {
    animation->header = *header;
    animation->nodes = take(cursor, header->node_count, sizeof *animation->nodes);
    animation->joints = take(cursor, header->joint_count, sizeof *animation->joints);
    animation->channels = take(cursor, header->channel_count, sizeof *animation->channels);
    animation->numbers = take(cursor, header->number_count, sizeof *animation->numbers);
    animation->influences = take(cursor, header->vertex_count, sizeof *animation->influences);
    animation->morphs = take(cursor, header->morph_count, sizeof *animation->morphs);
    animation->deltas = take(cursor, header->delta_count, sizeof *animation->deltas);
    return animation->deltas && animation_is_sound(animation);
}

bool model_parse(const uint8_t *bytes, size_t size, struct model *model, struct error *err) {
    *model = (struct model){.id = picture_new_id()};
    struct cursor cursor = {bytes, size};
    const struct model_header *header = take(&cursor, 1, sizeof *header);
    if (!header || header->part_count > MODEL_PARTS_MAX ||
        header->texture_count > MODEL_TEXTURES_MAX || !size_is_sound(&header->size))
        return error_set(err, "the imported model has an impossible header");
    model->header = *header;
    model->parts = take(&cursor, header->part_count, sizeof *model->parts);
    model->vertices = take(&cursor, header->vertex_count, sizeof *model->vertices);
    model->indices = take(&cursor, (header->index_count + UINT64_C(1)) / 2, 2 * sizeof(uint16_t));
    if (!model->indices || !parts_are_sound(model))
        return error_set(err, "the imported model has broken parts");

    if (!take_animation(&cursor, &header->animation, &model->animation))
        return error_set(err, "the imported model has a broken animation");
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
