/* Reads one vertex. A static vertex is morphed, skinned and transformed here, once. An animated
 * vertex keeps the data that is needed to do that in each frame. */
#include <math.h>

#include "model/gltf/primitive.h"

struct weights {
    double joints[4], shares[4]; /* the shares add up to 1, and the largest is first */
};

static struct weights read_weights(const struct primitive *primitive, size_t index) {
    struct weights weights = {0};
    accessor_read(&primitive->streams[JOINTS], index, weights.joints, 4);
    accessor_read(&primitive->streams[WEIGHTS], index, weights.shares, 4);
    double total = 0;
    for (int i = 0; i < 4; i++) {
        total += weights.shares[i];
        for (int j = i; j > 0 && weights.shares[j] > weights.shares[j - 1]; j--) {
            struct weights before = weights;
            weights.joints[j] = before.joints[j - 1];
            weights.shares[j] = before.shares[j - 1];
            weights.joints[j - 1] = before.joints[j];
            weights.shares[j - 1] = before.shares[j];
        }
    }
    for (int i = 0; i < 4; i++)
        weights.shares[i] = total != 0 ? weights.shares[i] / total : i == 0;
    return weights;
}

bool gltf_weights_are_valid(const struct primitive *primitive) {
    bool ok = primitive->streams[WEIGHTS].count >= primitive->streams[POSITION].count &&
              primitive->streams[JOINTS].count >= primitive->streams[POSITION].count;
    for (size_t index = 0; ok && index < primitive->streams[POSITION].count; index++) {
        struct weights weights = read_weights(primitive, index);
        for (int i = 0; i < 4; i++)
            ok &= weights.shares[i] == 0 ||
                  (weights.shares[i] > 0 && weights.shares[i] <= 1 && weights.joints[i] >= 0 &&
                   weights.joints[i] < (double)primitive->instance->skin->joint_count);
    }
    return ok;
}

/* A skinned vertex follows its joints, and ignores the transform of its own node. */
static struct affine rest_transform(const struct primitive *primitive, size_t index) {
    if (!primitive->is_skinned)
        return primitive->to_world;
    struct weights weights = read_weights(primitive, index);
    struct affine blend = {0};
    for (int i = 0; i < 4 && weights.shares[i] > 0; i++)
        for (int cell = 0; cell < 12; cell++)
            blend.m[cell / 4][cell % 4] +=
                weights.shares[i] *
                primitive->instance->skin->at_rest[(size_t)weights.joints[i]].m[cell / 4][cell % 4];
    return blend;
}

static bool is_skin_baked(const struct primitive *primitive) {
    return primitive->is_skinned && !primitive->is_deformed;
}

bool gltf_vertex_is_mirrored(const struct primitive *primitive, size_t index) {
    struct affine transform =
        is_skin_baked(primitive) ? rest_transform(primitive, index) : primitive->to_stored;
    return affine_mirrors(&transform);
}

void gltf_choose_copy(struct primitive *primitive, size_t copy) {
    const struct instance *instance = primitive->instance;
    double translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    accessor_read(&instance->copies[0], copy, translation, 3);
    accessor_read(&instance->copies[1], copy, rotation, 4);
    accessor_read(&instance->copies[2], copy, scale, 3);
    struct affine own = affine_from_pose(translation, rotation, scale);
    primitive->to_world = affine_multiply(instance->node->to_world, own);
    primitive->to_stored = primitive->is_skinned ? instance->skin->to_stored
                                                 : affine_multiply(instance->node->to_stored, own);
    primitive->normals_to_stored = affine_for_normals(&primitive->to_stored);
}

static struct influences influences_of(const struct primitive *primitive, size_t index) {
    struct influences influences = {{(uint16_t)primitive->instance->node->mover}, {UINT8_MAX}};
    if (!primitive->is_skinned)
        return influences;
    struct weights weights = read_weights(primitive, index);
    for (int i = 0; i < 4 && weights.shares[i] > 0; i++) {
        influences.joints[i] =
            (uint16_t)(primitive->instance->skin->first_joint + (uint32_t)weights.joints[i]);
        if (i > 0)
            influences.weights[0] -= influences.weights[i] =
                (uint8_t)lround(weights.shares[i] * UINT8_MAX);
    }
    return influences;
}

struct point_and_normal {
    double position[3], normal[3];
};

/* normal is the vertex's own normal. The delta's normal is scaled by the same factor that makes the
 * vertex's normal a unit vector. */
static void keep_delta(struct draft *draft, const struct primitive *primitive,
                       const struct morph *morph, const struct point_and_normal *shift,
                       const double normal[3]) {
    struct point_and_normal stored;
    double turned[3], size = 0;
    affine_apply(&primitive->to_stored, shift->position, 0, stored.position);
    affine_apply(&primitive->normals_to_stored, shift->normal, 0, stored.normal);
    affine_apply(&primitive->normals_to_stored, normal, 0, turned);
    double length = sqrt(turned[0] * turned[0] + turned[1] * turned[1] + turned[2] * turned[2]);
    struct morph_delta delta = {.vertex = primitive->instance->node->first_morph + morph->number};
    for (int i = 0; i < 3; i++) {
        delta.position[i] = (float)stored.position[i];
        delta.normal[i] = length > 0 ? (float)(stored.normal[i] / length) : 0;
        size += fabsf(delta.position[i]) + fabsf(delta.normal[i]);
    }
    if (size > 0 && isfinite(size))
        g_array_append_val(draft->animation.deltas, delta);
}

/* Returns the vertex with its default morph weights applied. *own is set to the same value, unless
 * the animation changes the weights. */
static struct point_and_normal apply_morphs(struct draft *draft, const struct primitive *primitive,
                                            size_t index, struct point_and_normal *own) {
    const struct gltf_node *node = primitive->instance->node;
    struct point_and_normal rest = *own;
    for (guint m = 0; m < primitive->morphs->len; m++) {
        const struct morph *morph = &g_array_index(primitive->morphs, struct morph, m);
        struct point_and_normal shift = {0};
        accessor_read(&morph->position, index, shift.position, 3);
        accessor_read(&morph->normal, index, shift.normal, 3);
        double weight = g_array_index(node->weights, double, morph->number);
        for (int i = 0; weight != 0 && i < 3; i++) {
            rest.position[i] += weight * shift.position[i];
            rest.normal[i] += primitive->streams[NORMAL].data ? weight * shift.normal[i] : 0;
        }
        if (node->moved & MOVED_WEIGHTS)
            keep_delta(draft, primitive, morph, &shift, own->normal);
    }
    if (!(node->moved & MOVED_WEIGHTS))
        *own = rest;
    return rest;
}

static void note_rest(struct draft_animation *animation, const struct affine *to_world,
                      const double position[3]) {
    double at[3];
    affine_apply(to_world, position, 1, at);
    for (int i = 0; i < 3; i++) {
        animation->rest_low[i] = fmin(animation->rest_low[i], at[i]);
        animation->rest_high[i] = fmax(animation->rest_high[i], at[i]);
    }
}

static void read_color_and_texcoords(const struct primitive *primitive, size_t index,
                                     struct source_vertex *vertex, struct draft_extras *extras) {
    const struct accessor *streams = primitive->streams;
    double color[4] = {1, 1, 1, 1}, texcoord[2] = {0}, second[2] = {0};
    accessor_read(&streams[COLOR], index, color, 4);
    accessor_read(&streams[TEXCOORD], index, texcoord, 2);
    accessor_read(&streams[SECOND_TEXCOORD], index, second, 2);
    for (int i = 0; i < 3; i++)
        vertex->color[i] = streams[COLOR].data ? srgb_from_linear(color[i]) : 1;
    vertex->color[3] = (float)color[3];
    for (int i = 0; i < 2; i++) {
        const double *m = primitive->mapping.matrix[i];
        vertex->texcoord[i] = (float)(m[0] * texcoord[0] + m[1] * texcoord[1] + m[2]);
        extras->second_texcoord[i] = isfinite((float)second[i]) ? (float)second[i] : 0;
    }
}

static void read_tangent(const struct primitive *primitive, size_t index,
                         const struct affine *transform, int8_t out[4]) {
    double tangent[4] = {0, 0, 0, 1}, turned[3];
    accessor_read(&primitive->streams[TANGENT], index, tangent, 4);
    affine_apply(transform, tangent, 0, turned);
    draft_set_direction(out, turned);
    if (out[0] || out[1] || out[2])
        out[3] = (tangent[3] < 0) != affine_mirrors(transform) ? -1 : 1;
}

void gltf_add_vertex(struct draft *draft, const struct primitive *primitive, size_t index) {
    struct point_and_normal own = {0};
    accessor_read(&primitive->streams[POSITION], index, own.position, 3);
    accessor_read(&primitive->streams[NORMAL], index, own.normal, 3);
    guint first_delta = draft->animation.deltas->len;
    struct point_and_normal rest = apply_morphs(draft, primitive, index, &own);
    struct draft_extras extras = {.delta_count = draft->animation.deltas->len - first_delta};
    extras.first_delta = extras.delta_count ? first_delta : 0;
    if (primitive->is_deformed)
        extras.influences = influences_of(primitive, index);

    struct affine at_rest = rest_transform(primitive, index);
    if (draft_is_animated(draft))
        note_rest(&draft->animation, &at_rest, rest.position);
    bool is_own = is_skin_baked(primitive);
    const struct affine *transform = is_own ? &at_rest : &primitive->to_stored;
    struct affine for_normals =
        is_own ? affine_for_normals(&at_rest) : primitive->normals_to_stored;
    struct source_vertex vertex = {0};
    affine_apply(transform, own.position, 1, vertex.position);
    affine_apply(&for_normals, own.normal, 0, vertex.normal);
    read_color_and_texcoords(primitive, index, &vertex, &extras);
    if (primitive->streams[TANGENT].data && primitive->streams[NORMAL].data)
        read_tangent(primitive, index, transform, extras.tangent);
    if (primitive->is_deformed || extras.tangent[3] || primitive->streams[SECOND_TEXCOORD].data)
        vertex.extras = &extras;
    draft_add_vertex(draft, &vertex, primitive->material);
}
