#include "model/steps/extent.h"

#include <cglm/cglm.h>
#include <glib.h>
#include <stdlib.h>

#define SAMPLES_MIN 240
#define SAMPLES_MAX 4000
#define JOINT_POSES_MAX 400000 /* over all samples, unless that allows fewer than SAMPLES_MIN */
#define SAMPLING_MARGIN 1.01F
#define FEW_JOINTS                                                                                 \
    8 /* each of so few joints is a large part of the model, and gets more landmarks */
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

/* A vertex that stands for its joint's outermost vertices in one direction. */
struct landmark {
    vec3 position; /* with its morph targets as far out as they go */
    float reach;   /* in that direction */
    struct influences influences;
    bool is_used;
};

/* The directions to the points of a cube's surface, on a grid of steps in each half side. */
static GArray *list_directions(int steps) {
    GArray *directions = g_array_new(FALSE, FALSE, sizeof(vec3));
    for (int x = -steps; x <= steps; x++)
        for (int y = -steps; y <= steps; y++)
            for (int z = -steps; z <= steps; z++)
                if (MAX(MAX(abs(x), abs(y)), abs(z)) == steps)
                    g_array_append_vals(directions, (vec3){(float)x, (float)y, (float)z}, 1);
    return directions;
}

static void offer_vertex(vec3 position, vec3 morph_range[2], const struct influences *influences,
                         const GArray *directions, struct landmark *landmarks) {
    struct landmark *landmark = landmarks + (size_t)influences->joints[0] * directions->len;
    for (guint i = 0; i < directions->len; i++, landmark++) {
        float *direction = g_array_index(directions, vec3, i);
        vec3 at;
        for (int axis = 0; axis < 3; axis++)
            at[axis] = position[axis] + morph_range[direction[axis] > 0][axis];
        float reach = glm_vec3_dot(at, direction);
        if (!landmark->is_used || reach > landmark->reach)
            *landmark = (struct landmark){{at[0], at[1], at[2]}, reach, *influences, true};
    }
}

/* Following a few real vertices of each joint keeps the work from growing with vertices times
 * samples. The corners of a box round each joint would reach far beyond a round or slanted part. */
static void find_landmarks(const struct model *model, vec3 *morph_ranges, const GArray *directions,
                           struct landmark *landmarks) {
    for (const struct model_part *part = model->parts;
         part < model->parts + model->header.part_count; part++) {
        struct influences rigid = {.joints = {(uint16_t)part->mover}, .weights = {UINT8_MAX}};
        for (size_t i = 0; i < part->vertex_count; i++) {
            vec3 position;
            position_of(&model->vertices[part->first_vertex + i], position);
            if (part->motion == PART_RIGID)
                offer_vertex(position, (vec3[2]){{0}}, &rigid, directions, landmarks);
            else if (part->motion == PART_DEFORMED)
                offer_vertex(position, &morph_ranges[2 * (part->mover + i)],
                             &model->animation.influences[part->mover + i], directions, landmarks);
        }
    }
}

static void pose_landmark(const struct landmark *landmark, const struct animation_state *state,
                          vec3 posed) {
    glm_vec3_zero(posed);
    for (int i = 0; i < 4; i++) {
        vec3 by_joint;
        if (!landmark->influences.weights[i])
            continue;
        rows_apply(&state->joints[landmark->influences.joints[i]], landmark->position, 1, by_joint);
        glm_vec3_muladds(by_joint, (float)landmark->influences.weights[i] / UINT8_MAX, posed);
    }
}

static void measure_movement(const struct model *model, struct model_size *size) {
    const struct animation *animation = &model->animation;
    struct animation_state state = animation_state_create(animation);
    int samples = count_samples(animation);
    g_autofree vec3 *morph_ranges = find_morph_ranges(animation, samples, &state);
    g_autoptr(GArray) directions =
        list_directions(animation->header.joint_count <= FEW_JOINTS ? 2 : 1);
    size_t count = (size_t)animation->header.joint_count * directions->len;
    g_autofree struct landmark *landmarks = g_new0(struct landmark, count + 1);
    find_landmarks(model, morph_ranges, directions, landmarks);
    vec3 all[2];
    glm_aabb_invalidate(all);
    for (int step = 0; step < 2 * (samples + 1); step++) { /* pass 1 finds the centre */
        vec2 foot = {0};
        pose_sample(animation, step % (samples + 1), samples, &state);
        for (const struct landmark *landmark = landmarks; landmark < landmarks + count;
             landmark++) {
            vec3 posed;
            if (!landmark->is_used)
                continue;
            pose_landmark(landmark, &state, posed);
            if (step <= samples) {
                grow(all, posed);
            } else {
                reach_to(size, posed);
                stand_on(size, all[0][1], posed, foot);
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
