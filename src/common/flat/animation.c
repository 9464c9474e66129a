#include "flat/animation.h"

#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

static bool channel_is_sound(const struct animation_header *header,
                             const struct animation_channel *channel) {
    uint64_t values =
        (uint64_t)channel->key_count * (channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    bool fits_target = channel->path == PATH_WEIGHTS
                           ? (uint64_t)channel->target + channel->width <= header->morph_count
                           : channel->path < PATH_WEIGHTS && channel->target < header->node_count &&
                                 channel->width == (channel->path == PATH_ROTATION ? 4U : 3U);
    return fits_target && channel->interpolation <= INTERPOLATION_CUBIC && channel->key_count > 0 &&
           (uint64_t)channel->first_time + channel->key_count <= header->number_count &&
           channel->first_value + values * channel->width <= header->number_count;
}

bool animation_is_sound(const struct animation *animation) {
    const struct animation_header *header = &animation->header;
    bool ok = header->node_count <= header->joint_count &&
              header->joint_count <= ANIMATION_JOINTS_MAX &&
              header->morph_count <= ANIMATION_MORPHS_MAX &&
              header->vertex_count <= ANIMATION_VERTICES_MAX &&
              (header->node_count == 0 || (header->duration_s > 0 && isfinite(header->duration_s)));
    for (uint32_t i = 1; ok && i < header->node_count; i++)
        ok = animation->nodes[i].parent < i;
    for (uint32_t i = 0; ok && i < header->joint_count; i++)
        ok = animation->joints[i].node < header->node_count;
    for (uint32_t i = 0; ok && i < header->channel_count; i++)
        ok = channel_is_sound(header, &animation->channels[i]);
    for (uint32_t i = 0; ok && i < 4 * header->vertex_count; i++)
        ok = animation->influences[i / 4].joints[i % 4] < header->joint_count;
    for (uint32_t i = 0; ok && i < header->morph_count; i++)
        ok = (uint64_t)animation->morphs[i].first_delta + animation->morphs[i].delta_count <=
             header->delta_count;
    for (uint32_t i = 0; ok && i < header->delta_count; i++)
        ok = animation->deltas[i].vertex < header->vertex_count;
    return ok;
}

struct animation_state animation_state_create(const struct animation *animation) {
    const struct animation_header *header = &animation->header;
    return (struct animation_state){alloc_zeroed(header->node_count, sizeof(struct node_pose)),
                                    alloc_zeroed(header->node_count, sizeof(struct rows)),
                                    alloc_zeroed(header->joint_count, sizeof(struct rows)),
                                    alloc_zeroed(header->morph_count, sizeof(float))};
}

void animation_state_clear(struct animation_state *state) {
    free(state->poses);
    free(state->nodes);
    free(state->joints);
    free(state->weights);
    *state = (struct animation_state){0};
}

/* Returns the last key at or before the time, or key 0 if there is none. */
static uint32_t find_key(const float *times, uint32_t count, float time_s) {
    uint32_t low = 0;
    while (count - low > 1) {
        uint32_t middle = low + (count - low) / 2;
        if (times[middle] <= time_s)
            low = middle;
        else
            count = middle;
    }
    return low;
}

/* Interpolates between two quaternions the shorter way round, at an even speed. */
static void slerp(const float from[4], const float to[4], float share, float out[4]) {
    float cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    float angle = acosf(fminf(fabsf(cosine), 1));
    float kept = angle < 0.01F ? 1 - share : sinf((1 - share) * angle);
    float taken = copysignf(angle < 0.01F ? share : sinf(share * angle), cosine);
    for (int i = 0; i < 4; i++)
        out[i] = kept * from[i] + taken * to[i]; /* rows_of() normalises the result */
}

static void sample(const struct animation *animation, const struct animation_channel *channel,
                   float time_s, float *out) {
    const float *times = animation->numbers + channel->first_time;
    size_t key = find_key(times, channel->key_count, time_s), width = channel->width;
    size_t stride = channel->interpolation == INTERPOLATION_CUBIC ? 3 * width : width;
    const float *from =
        animation->numbers + channel->first_value + key * stride + (stride - width) / 2;
    float span_s = key + 1 < channel->key_count ? times[key + 1] - times[key] : 0;
    if (!(span_s > 0) || time_s <= times[key] || channel->interpolation == INTERPOLATION_STEP) {
        memcpy(out, from, width * sizeof *out);
        return;
    }
    const float *to = from + stride;
    float t = (time_s - times[key]) / span_s;
    if (channel->interpolation == INTERPOLATION_CUBIC)
        for (size_t i = 0; i < width; i++)
            out[i] =
                glm_hermite(t, from[i], span_s * from[width + i], span_s * (to - width)[i], to[i]);
    else if (channel->path == PATH_ROTATION)
        slerp(from, to, t, out);
    else
        for (size_t i = 0; i < width; i++)
            out[i] = glm_lerp(from[i], to[i], t);
}

static struct rows rows_of(const struct node_pose *pose) {
    const float *q = pose->rotation;
    versor turn = {q[0], q[1], q[2], q[3]};
    mat3 columns;
    glm_quat_normalize(turn);
    glm_quat_mat3(turn, columns);
    struct rows rows;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            rows.m[row][column] = columns[column][row] * pose->scale[column];
        rows.m[row][3] = pose->translation[row];
    }
    return rows;
}

static struct rows multiply(const struct rows *a, const struct rows *b) {
    struct rows product;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            product.m[row][column] =
                a->m[row][0] * b->m[0][column] + a->m[row][1] * b->m[1][column] +
                a->m[row][2] * b->m[2][column] + (column == 3 ? a->m[row][3] : 0);
    return product;
}

void animation_pose(const struct animation *animation, float time_s,
                    struct animation_state *state) {
    const struct animation_header *header = &animation->header;
    for (uint32_t i = 0; i < header->node_count; i++)
        state->poses[i] = animation->nodes[i].rest;
    for (uint32_t i = 0; i < header->channel_count; i++) {
        const struct animation_channel *channel = &animation->channels[i];
        uint32_t target = channel->target;
        sample(animation, channel, time_s,
               channel->path == PATH_WEIGHTS       ? &state->weights[target]
               : channel->path == PATH_TRANSLATION ? state->poses[target].translation
               : channel->path == PATH_ROTATION    ? state->poses[target].rotation
                                                   : state->poses[target].scale);
    }
    for (uint32_t i = 0; i < header->node_count; i++) {
        const struct animation_node *node = &animation->nodes[i];
        struct rows own = rows_of(&state->poses[i]);
        own = multiply(&node->to_parent, &own);
        state->nodes[i] = i ? multiply(&state->nodes[node->parent], &own) : own;
    }
    for (uint32_t i = 0; i < header->joint_count; i++)
        state->joints[i] =
            multiply(&state->nodes[animation->joints[i].node], &animation->joints[i].to_node);
}

bool rows_for_normals(const struct rows *rows, struct rows *turn) {
    for (int row = 0; row < 3; row++) {
        glm_vec3_cross((float *)rows->m[(row + 1) % 3], (float *)rows->m[(row + 2) % 3],
                       turn->m[row]);
        turn->m[row][3] = 0;
    }
    bool mirrors = glm_vec3_dot((float *)rows->m[0], turn->m[0]) < 0;
    /* Scale the entries to about 1, so that they fit a 16-bit float however much the transform
     * scales. */
    float size = sqrtf(
        (glm_vec3_norm2(turn->m[0]) + glm_vec3_norm2(turn->m[1]) + glm_vec3_norm2(turn->m[2])) / 3);
    for (int row = 0; size > 0 && row < 3; row++)
        glm_vec3_scale(turn->m[row], (mirrors ? -1.0F : 1.0F) / size, turn->m[row]);
    return mirrors;
}
