/* A model that is ready for a plain GLES 2.0 GPU:
 *
 *     header | parts | vertices | indices | the animation's lists | textures
 *
 * Each texture is its size and a flat picture. In its own space, the model's rest pose is centred,
 * and its longest side spans -1 to 1. The vertices of one that is animated get there through their
 * joints. */
#pragma once

#include "base/look.h"
#include "flat/animation.h"
#include "flat/material.h"
#include "flat/picture.h"

#define MODEL_PART_VERTICES_MAX 65535 /* vc4 cuts wider indices to 16 bits, without a word */
#define MODEL_PARTS_MAX 16384
#define MODEL_TEXTURES_MAX 1024
#define MODEL_POSITION_ONE 32767
#define MODEL_RADIUS_MAX 1e4F

/* A directional light of the file's own, which turns with the model. Black if it has none. */
struct model_sun {
    float toward[3];
    float color[3]; /* linear: what a white surface that faces it gives back */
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

/* Indices count from the part's first vertex. Parts that are seen through come last. */
struct model_part {
    struct model_material material;
    uint32_t first_vertex, vertex_count, first_index, index_count;
    uint32_t motion;
    uint32_t mover; /* its joint, or its first vertex among those that are deformed */
    float centre[3];
};

struct model {
    uint64_t id; /* as for a picture */
    struct model_header header;
    const struct model_part *parts;
    const struct model_vertex *vertices;
    const uint16_t *indices;
    struct animation animation;
    struct picture *textures;
};

/* bytes must be aligned to 4, and the result points into them. Call model_clear() either way. */
bool model_parse(const uint8_t *bytes, size_t size, struct model *model, struct error *err);
void model_clear(struct model *model);
