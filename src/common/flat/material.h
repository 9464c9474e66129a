/* How one part of a model looks. In a model that is imported for physically based shading, colours
 * are stored as the square roots of linear light, which a shader undoes with one multiplication.
 * For Phong and Blinn-Phong, and in an unlit material, they are sRGB. */
#pragma once

#include <stdint.h>

#define DIELECTRIC_REFLECTANCE 0.04F /* of most non-metals, seen head-on */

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

/* A map's values multiply the material's own numbers. */
enum map_kind {
    MAP_COLOR,     /* with premultiplied alpha */
    MAP_SURFACE,   /* channels: the square root of occlusion, roughness, metal */
    MAP_NORMAL,    /* in tangent space */
    MAP_OCCLUSION, /* used if occlusion cannot share the surface map */
    MAP_GLOW,
    MAP_LAYERS, /* channels: transmission, thickness, clear coat, specular strength */
    MAP_TINT,   /* the sheen's colour, or with no sheen the specular colour */
    MAP_COUNT,
};

struct model_map {
    float matrix[2][3]; /* transforms one of a vertex's two sets of texture coordinates */
    int32_t texture;    /* or -1 */
    uint8_t set, wrap[2], is_pixelated;
};

struct model_material {
    float color[4], alpha_cutoff;
    float specular, shininess; /* for Blinn-Phong; shininess is 0 if the file gives neither */
    float metal, roughness;
    float glow[3];        /* linear, and perhaps above 1 */
    float reflectance[4]; /* of non-metal: RGB head-on, then at a grazing angle */
    float sheen[3];       /* linear */
    float sheen_curve[2]; /* the sheen reflects a share of 2^([0] + [1] * N.V) */
    float coat, coat_roughness;
    float transmission;
    float absorption[3];              /* a share of 2^-absorption passes the whole thickness */
    struct model_map maps[MAP_COUNT]; /* the first set of texture coordinates is MAP_COLOR's own */
    uint8_t alpha_mode, is_unlit, shows_back;
    uint8_t maps_lie_apart, has_vertex_colors, padding[3];
};

/* See-through parts are drawn after the opaque parts, from far to near. */
static inline int material_is_see_through(const struct model_material *material) {
    return material->alpha_mode == ALPHA_BLEND || material->transmission > 0;
}
