#include "model/steps/extent.h"

#include <cglm/cglm.h>
#include <glib.h>

#define SAMPLES_MIN 240
#define SAMPLES_MAX 4000
#define JOINT_POSES_MAX 400000 /* over all samples, unless that allows fewer than SAMPLES_MIN */
#define SAMPLING_MARGIN 1.01F
#define FOOT_HEIGHT 0.1F

static void position_of(const struct model_vertex *vertex, vec3 position) {
    for (int i = 0; i < 3; i++)
        position[i] = (float)vertex->position[i] / MODEL_POSITION_ONE;
}

/* fmaxf() ignores a NaN, which a broken file may have anywhere. */
static void reach_to(struct model_size *size, vec3 point) {
    vec3 away;
    glm_vec3_sub(point, size->middle, away);
    for (int i = 0; i < 3; i++)
        size->half_size[i] = fmaxf(size->half_size[i], fabsf(away[i]));
    size->reach = fmaxf(size->reach, sqrtf(away[0] * away[0] + away[2] * away[2]));
    size->radius = fmaxf(size->radius, glm_vec3_norm(away));
}

static void stand_on(const struct model_size *size, float floor_y, vec3 point, vec2 foot) {
    for (size_t i = 0; point[1] < floor_y + FOOT_HEIGHT && i < 2; i++)
        foot[i] = fmaxf(foot[i], fabsf(point[2 * i] - size->middle[2 * i]));
}

static void grow(vec3 box[2], vec3 point) {
    for (int i = 0; i < 3; i++) {
        box[0][i] = fminf(box[0][i], point[i]);
        box[1][i] = fmaxf(box[1][i], point[i]);
    }
}

static int count_samples(const struct animation *animation) {
    uint32_t keys = 0;
    for (uint32_t i = 0; i < animation->header.channel_count; i++)
        keys = MAX(keys, animation->channels[i].key_count);
    int affordable =
        JOINT_POSES_MAX / (int)(animation->header.joint_count + animation->header.morph_count);
    return MAX(MIN(MIN(2 * (int)MIN(keys, SAMPLES_MAX), SAMPLES_MAX), affordable), SAMPLES_MIN);
}

static void pose_sample(const struct animation *animation, int sample, int count,
                        struct animation_state *state) {
    animation_pose(animation, animation->header.duration_s * (float)sample / (float)count, state);
}

/* For each deformed vertex, the smallest and largest offsets that its morph targets ever add. */
static vec3 *find_morph_ranges(const struct animation *animation, int samples,
                               struct animation_state *state) {
    g_autofree vec2 *weights = g_new0(vec2, animation->header.morph_count + 1);
    for (int sample = 0; animation->header.morph_count > 0 && sample <= samples; sample++) {
        pose_sample(animation, sample, samples, state);
        for (uint32_t i = 0; i < animation->header.morph_count; i++)
            glm_vec2_copy((vec2){fminf(weights[i][0], state->weights[i]),
                                 fmaxf(weights[i][1], state->weights[i])},
                          weights[i]);
    }
    vec3 *ranges = g_new0(vec3, 2 * (size_t)animation->header.vertex_count + 1);
    for (uint32_t target = 0; target < animation->header.morph_count; target++) {
        for (uint32_t i = 0; i < 3 * animation->morphs[target].delta_count; i++) {
            const struct morph_delta *delta =
                &animation->deltas[animation->morphs[target].first_delta + i / 3];
            float one = weights[target][0] * delta->position[i % 3],
                  other = weights[target][1] * delta->position[i % 3];
            ranges[2 * (size_t)delta->vertex][i % 3] += fminf(one, other);
            ranges[2 * (size_t)delta->vertex + 1][i % 3] += fmaxf(one, other);
        }
    }
    return ranges;
}

/* A skinned vertex lies between the positions that each of its joints alone would give it. One
 * bounding box for each joint is therefore enough, and the work does not grow with vertices times
 * samples. */
static void box_joints(const struct model *model, vec3 *morph_ranges, vec3 *boxes) {
    for (size_t i = 0; i < model->animation.header.joint_count; i++)
        glm_aabb_invalidate(&boxes[2 * i]);
    for (const struct model_part *part = model->parts;
         part < model->parts + model->header.part_count; part++) {
        for (size_t i = 0; i < part->vertex_count; i++) {
            vec3 position, morphed;
            position_of(&model->vertices[part->first_vertex + i], position);
            if (part->motion == PART_RIGID)
                grow(&boxes[2 * (size_t)part->mover], position);
            for (int corner = 0; part->motion == PART_DEFORMED && corner < 8; corner++) {
                const struct influences *influences = &model->animation.influences[part->mover + i];
                glm_vec3_add(position, morph_ranges[2 * (part->mover + i) + corner % 2], morphed);
                if (influences->weights[corner / 2])
                    grow(&boxes[2 * (size_t)influences->joints[corner / 2]], morphed);
            }
        }
    }
}

static void measure_movement(const struct model *model, struct model_size *size) {
    const struct animation *animation = &model->animation;
    struct animation_state state = animation_state_create(animation);
    int samples = count_samples(animation);
    g_autofree vec3 *morph_ranges = find_morph_ranges(animation, samples, &state);
    g_autofree vec3 *boxes = g_new(vec3, 2 * (size_t)animation->header.joint_count);
    box_joints(model, morph_ranges, boxes);
    vec3 all[2];
    glm_aabb_invalidate(all);
    for (int step = 0; step < 2 * (samples + 1); step++) { /* pass 1 finds the centre */
        vec2 foot = {0};
        pose_sample(animation, step % (samples + 1), samples, &state);
        for (size_t i = 0; i < 8 * (size_t)animation->header.joint_count; i++) {
            vec3 *box = &boxes[i / 8 * 2], corner;
            if (box[0][0] > box[1][0])
                continue;
            rows_apply(&state.joints[i / 8],
                       (vec3){box[i & 1][0], box[i >> 1 & 1][1], box[i >> 2 & 1][2]}, 1, corner);
            if (step <= samples) {
                grow(all, corner);
            } else {
                reach_to(size, corner);
                stand_on(size, all[0][1], corner, foot);
            }
        }
        /* Keep the smallest footprint, so that the shadow of a model that travels does not cover
         * its whole path. */
        for (int i = 0; i < 2; i++)
            if (foot[i] > 0 && (size->foot[i] == 0 || foot[i] < size->foot[i]))
                size->foot[i] = foot[i];
        if (step == samples)
            glm_aabb_center(all, size->middle);
    }
    animation_state_clear(&state);
    glm_vec3_scale(size->half_size, SAMPLING_MARGIN, size->half_size);
    size->reach *= SAMPLING_MARGIN;
    size->radius *= SAMPLING_MARGIN;
}

struct model_size extent_of(const struct model *model) {
    struct model_size size = {.radius = 1};
    if (model->animation.header.node_count > 0) {
        measure_movement(model, &size);
        return size;
    }
    for (uint32_t i = 0; i < model->header.vertex_count; i++) {
        vec3 position;
        position_of(&model->vertices[i], position);
        reach_to(&size, position);
    }
    for (uint32_t i = 0; i < model->header.vertex_count; i++) {
        vec3 position;
        position_of(&model->vertices[i], position);
        stand_on(&size, -size.half_size[1], position, size.foot);
    }
    return size;
}
