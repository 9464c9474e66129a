/* One animation of a model, and how to play it. Only the nodes that move are stored. A joint
 * ties vertices to a node: either whole parts rigidly, or single vertices by weights. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define ANIMATION_JOINTS_MAX 65535
#define ANIMATION_MORPHS_MAX 65535
#define ANIMATION_VERTICES_MAX 1'000'000

/* An affine transform, as three rows. */
struct rows {
    float m[3][4];
};

struct node_pose {
    float translation[3], rotation[4], scale[3];
};

/* Node 0 is the model's own space, and has no parent. Parents come before their children. */
struct animation_node {
    uint32_t parent;
    struct rows to_parent; /* applied after its pose */
    struct node_pose rest;
};

struct animation_joint {
    uint32_t node;
    struct rows to_node; /* from the vertices as they are stored */
};

enum channel_path {
    PATH_TRANSLATION,
    PATH_ROTATION,
    PATH_SCALE,
    PATH_WEIGHTS,
};

enum interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC, /* each key has a tangent in, its value, and a tangent out */
};

struct animation_channel {
    uint32_t path, interpolation;
    uint32_t target; /* a node, or for weights the first of width morph targets */
    uint32_t width;  /* the number of floats in one value */
    /* first_time and first_value are indices into the animation's numbers. */
    uint32_t key_count, first_time, first_value;
};

struct influences {
    uint16_t joints[4];
    uint8_t weights[4]; /* the largest first; they add up to 255 */
};

/* What a morph target adds to one of the vertices that are deformed. */
struct morph_delta {
    uint32_t vertex;
    float position[3], normal[3];
};

struct morph_target {
    uint32_t first_delta, delta_count;
};

/* A node_count of 0 means that the model has no animation. */
struct animation_header {
    uint32_t node_count, joint_count, channel_count, number_count;
    uint32_t vertex_count, morph_count, delta_count;
    float duration_s;
};

struct animation {
    struct animation_header header;
    const struct animation_node *nodes;
    const struct animation_joint *joints;
    const struct animation_channel *channels;
    const float *numbers;
    const struct influences *influences; /* for each vertex that is deformed */
    const struct morph_target *morphs;
    const struct morph_delta *deltas;
};

/* Whether every index in the animation lies within the list that it refers to. */
bool animation_is_sound(const struct animation *animation);

/* The pose of the whole animation at one moment. */
struct animation_state {
    struct node_pose *poses;
    struct rows *nodes, *joints; /* transforms into the model's own space */
    float *weights;
};

struct animation_state animation_state_create(const struct animation *animation);
void animation_state_clear(struct animation_state *state);

/* Allocates nothing. Before its first key and after its last, a channel keeps that key's value. */
void animation_pose(const struct animation *animation, float time_s, struct animation_state *state);

static inline void rows_apply(const struct rows *rows, const float from[3], float w, float to[3]) {
    for (int i = 0; i < 3; i++)
        to[i] = rows->m[i][0] * from[0] + rows->m[i][1] * from[1] + rows->m[i][2] * from[2] +
                rows->m[i][3] * w;
}

/* Computes the matrix that transforms normals, which is right even if the axes are scaled
 * unevenly. Returns whether the transform mirrors. */
bool rows_for_normals(const struct rows *rows, struct rows *turn);
