/* How one part of a model looks. In a model that is imported for physically based shading, colours
 * are stored as the square roots of linear light, which a shader undoes with one multiplication.
 * For Phong and Blinn-Phong, and in an unlit material, they are sRGB. */
#pragma once

#include <stdint.h>

#define DIELECTRIC_REFLECTANCE 0.04F /* of most things but metals, seen square on */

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

/* Each multiplies the material's own numbers. */
enum map_kind {
    MAP_COLOR,     /* with premultiplied alpha */
    MAP_SURFACE,   /* the root of occlusion, roughness, metal */
    MAP_NORMAL,    /* in tangent space */
    MAP_OCCLUSION, /* where it cannot share the surface map */
    MAP_GLOW,
    MAP_LAYERS, /* transmission, thickness, clear coat, specular strength */
    MAP_TINT,   /* the sheen's colour, or with no sheen the specular colour */
    MAP_COUNT,
};

struct model_map {
    float matrix[2][3]; /* from one of a vertex's two sets of coordinates */
    int32_t texture;    /* or -1 */
    uint8_t set, wrap[2], is_pixelated;
};

struct model_material {
    float color[4], alpha_cutoff;
    float specular, shininess; /* for Blinn; shininess is 0 if the file has no word on them */
    float metal, roughness;
    float glow[3];        /* linear, and perhaps above 1 */
    float reflectance[4]; /* where it is not metal: square on, and at a grazing angle */
    float sheen[3];       /* linear */
    float sheen_curve[2]; /* the share that it reflects is 2^([0] + [1] * N.V) */
    float coat, coat_roughness;
    float transmission;
    float absorption[3];              /* what passes its whole thickness is 2^-this */
    struct model_map maps[MAP_COUNT]; /* the first set of coordinates is MAP_COLOR's own */
    uint8_t alpha_mode, is_unlit, shows_back;
    uint8_t maps_lie_apart, has_vertex_colors, padding[3];
};

/* It is drawn after the opaque parts, from far to near. */
static inline int material_is_see_through(const struct model_material *material) {
    return material->alpha_mode == ALPHA_BLEND || material->transmission > 0;
}
