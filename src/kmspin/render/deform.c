#include "render/deform.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct deformer deformer_create(const struct model *model) {
    const struct animation_header *header = &model->animation.header;
    struct deformer deformer = {.vertices =
                                    alloc_zeroed(header->vertex_count, sizeof *deformer.vertices)};
    if (header->delta_count > 0)
        deformer.morphed = alloc_zeroed(header->vertex_count, sizeof *deformer.morphed);
    return deformer;
}

void deformer_clear(struct deformer *deformer) {
    free(deformer->vertices);
    free((void *)deformer->morphed);
    *deformer = (struct deformer){0};
}

static void morph(struct deformer *deformer, const struct animation *animation,
                  const float *weights) {
    memset(deformer->morphed, 0, animation->header.vertex_count * sizeof *deformer->morphed);
    for (uint32_t target = 0; target < animation->header.morph_count; target++) {
        const struct morph_delta *delta = animation->deltas + animation->morphs[target].first_delta;
        const struct morph_delta *end = delta + animation->morphs[target].delta_count;
        for (float weight = weights[target]; weight != 0 && delta < end; delta++) {
            for (int i = 0; i < 3; i++) {
                deformer->morphed[delta->vertex][0][i] +=
                    weight * MODEL_POSITION_ONE * delta->position[i];
                deformer->morphed[delta->vertex][1][i] += weight * INT8_MAX * delta->normal[i];
            }
        }
    }
}

static struct rows blend(const struct influences *influences, const struct rows *joints) {
    if (influences->weights[0] == UINT8_MAX)
        return joints[influences->joints[0]];
    struct rows sum = {0};
    for (int i = 0; i < 4 && influences->weights[i]; i++) {
        const struct rows *joint = &joints[influences->joints[i]];
        float weight = (float)influences->weights[i] * (1.0F / UINT8_MAX);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                sum.m[row][column] += weight * joint->m[row][column];
    }
    return sum;
}

/* Transforms a direction. The shaders normalise the result, so it is only scaled to use the
 * whole range of a byte. */
static void turn(const struct rows *rows, const float from[3], int8_t to[3]) {
    float turned[3];
    rows_apply(rows, from, 0, turned);
    float most = MAX_OF(MAX_OF(fabsf(turned[0]), fabsf(turned[1])), fabsf(turned[2]));
    bool is_usable = most > 1e-20F && isfinite(turned[0] + turned[1] + turned[2]);
    float scale = is_usable ? INT8_MAX / most : 0;
    for (int i = 0; is_usable && i < 3; i++)
        to[i] = (int8_t)((int)(turned[i] * scale + 128.5F) - 128);
}

static void deform(const struct model_vertex *from, const struct rows *rows, float morphed[2][3],
                   bool has_tangent, struct deformed_vertex *to) {
    float position[3], normal[3];
    for (int i = 0; i < 3; i++) {
        position[i] = (float)from->position[i] + morphed[0][i];
        normal[i] = (float)from->normal[i] + morphed[1][i];
    }
    rows_apply(rows, position, MODEL_POSITION_ONE, to->position);
    turn(rows, normal, to->normal);
    if (has_tangent)
        turn(rows, (float[]){from->tangent[0], from->tangent[1], from->tangent[2]}, to->tangent);
    to->tangent[3] = from->tangent[3];
}

void deformer_run(struct deformer *deformer, const struct model *model,
                  const struct animation_state *state) {
    const struct animation *animation = &model->animation;
    if (deformer->morphed)
        morph(deformer, animation, state->weights);
    float unmorphed[2][3] = {0};
    for (const struct model_part *part = model->parts;
         part < model->parts + model->header.part_count; part++) {
        for (uint32_t i = 0; part->motion == PART_DEFORMED && i < part->vertex_count; i++) {
            uint32_t at = part->mover + i;
            struct rows rows = blend(&animation->influences[at], state->joints);
            deform(&model->vertices[part->first_vertex + i], &rows,
                   deformer->morphed ? deformer->morphed[at] : unmorphed,
                   part->material.maps[MAP_NORMAL].texture >= 0, &deformer->vertices[at]);
        }
    }
}
