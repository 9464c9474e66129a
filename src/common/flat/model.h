/* A model that is ready for a plain GLES 2.0 GPU:
 *
 *     header | parts | vertices | indices | the animation's lists | textures
 *
 * Each texture is stored as its size in bytes and a flat picture. In the model's own space, its
 * rest pose is centred and its longest side spans -1 to 1. The vertices of an animated model are in
 * that space only after their joints have transformed them. */
#pragma once

#include "base/look.h"
#include "flat/animation.h"
#include "flat/material.h"
#include "flat/picture.h"

#define MODEL_PART_VERTICES_MAX 65535 /* vc4 silently cuts wider indices to 16 bits */
#define MODEL_PARTS_MAX 16384
#define MODEL_TEXTURES_MAX 1024
#define MODEL_POSITION_ONE 32767
#define MODEL_RADIUS_MAX 1e4F

/* A directional light from the model's file, which turns with the model. Its colour is black if
 * the file has no such light. */
struct model_sun {
    float toward[3];
    float color[3]; /* linear: the light that a white surface facing the sun reflects */
};

struct model_header {
    uint32_t part_count, vertex_count, texture_count;
    uint32_t index_count;      /* padded to an even number in the file */
    uint32_t source_triangles; /* before simplifying */
    uint32_t is_for_phong;     /* its materials have only what Phong and Blinn-Phong use */
    struct model_size size;
    struct model_sun sun;
    struct animation_header animation;
};

struct model_vertex {
    int16_t position[4]; /* the fourth is padding */
    int8_t normal[4];
    int8_t tangent[4]; /* the fourth is the sign of the bitangent */
    uint8_t color[4];
    float texels[2][2]; /* from the picture's top left */
};

enum part_motion {
    PART_STILL,
    PART_RIGID,    /* it follows one joint */
    PART_DEFORMED, /* by a skin or by morph targets */
};

/* Indices count from the part's first vertex. See-through parts come last. */
struct model_part {
    struct model_material material;
    uint32_t first_vertex, vertex_count, first_index, index_count;
    uint32_t motion;
    /* For a rigid part, its joint. For a deformed part, the index of its first vertex among the
     * deformed vertices. */
    uint32_t mover;
    float centre[3];
};

struct model {
    uint64_t id; /* from picture_new_id() */
    struct model_header header;
    const struct model_part *parts;
    const struct model_vertex *vertices;
    const uint16_t *indices;
    struct animation animation;
    struct picture *textures;
};

/* bytes must be aligned to 4, and the result points into them. Call model_clear() afterwards,
 * even after a failure. */
bool model_parse(const uint8_t *bytes, size_t size, struct model *model, struct error *err);
void model_clear(struct model *model);
