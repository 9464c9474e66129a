/* A model that is ready for a plain GLES 2.0 GPU:
 *
 *     header | parts | vertices | indices | for each texture, its size and a flat picture
 *
 * It is centred, and its longest side spans -1 to 1. */
#pragma once

#include "base/look.h"
#include "flat/picture.h"

#define MODEL_PART_VERTICES_MAX 65535 /* vc4 cuts wider indices to 16 bits, without a word */
#define MODEL_PARTS_MAX 16384
#define MODEL_TEXTURES_MAX 1024
#define MODEL_POSITION_ONE 32767

struct model_header {
    uint32_t part_count, vertex_count, texture_count;
    uint32_t index_count;      /* padded to an even number in the file */
    uint32_t source_triangles; /* before simplifying */
    float radius;              /* of the sphere about the origin that holds it */
};

struct model_vertex {
    int16_t position[4]; /* the fourth is padding */
    int8_t normal[4];
    uint8_t color[4]; /* sRGB, and alpha */
    float texel[2];   /* from the picture's top left */
};

enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND,
};

enum wrap_mode {
    WRAP_REPEAT,
    WRAP_CLAMP,
    WRAP_MIRROR,
};

struct model_material {
    float color[4]; /* sRGB, and alpha */
    float alpha_cutoff;
    float specular, shininess; /* for Blinn; shininess is 0 if the file has no word on them */
    int32_t texture;           /* or -1 */
    uint8_t alpha_mode, wrap[2];
    uint8_t is_unlit, shows_back, is_pixelated, padding[2];
};

/* Indices count from the part's first vertex. Parts that blend come last. */
struct model_part {
    struct model_material material;
    uint32_t first_vertex, vertex_count, first_index, index_count;
    float centre[3];
};

struct model {
    uint64_t id; /* as for a picture */
    struct model_header header;
    struct model_size size;
    const struct model_part *parts;
    const struct model_vertex *vertices;
    const uint16_t *indices;
    struct picture *textures;
};

/* bytes must be aligned to 4, and the result points into them. Call model_clear() either way. */
bool model_parse(const uint8_t *bytes, size_t size, struct model *model, struct error *err);
void model_clear(struct model *model);

size_t model_gpu_bytes(const struct model *model);
