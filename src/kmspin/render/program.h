/* Shader programs, each compiled when it is first needed. */
#pragma once

#include <GLES2/gl2.h>

#include "base/error.h"
#include "scene/draw_list.h"

enum program_kind {
    PROGRAM_PHONG,
    PROGRAM_BLINN,
    PROGRAM_SHADOW,
    PROGRAM_BACKDROP,
    PROGRAM_MODEL,
    PROGRAM_PBR,
    PROGRAM_PBR_LEAN,
    PROGRAM_GLASS,
    PROGRAM_OVERLAY,
    PROGRAM_OWN_LIGHT, /* these two surround a shader of the owner's */
    PROGRAM_MAIN_IMAGE,
    PROGRAM_KIND_COUNT,
};

/* Each becomes a #define in both stages. */
enum program_option {
    OPTION_TEXTURED = 1 << 0,
    OPTION_EDGE = 1 << 1,
    OPTION_PHONG = 1 << 2,
    OPTION_UNLIT = 1 << 3,
    OPTION_MASKED = 1 << 4,
    OPTION_BLENDED = 1 << 5,
    OPTION_SOFT = 1 << 6,
    OPTION_MIXED = 1 << 7,
    OPTION_POSED = 1 << 8,
    OPTION_LEAN = 1 << 9,
    OPTION_COLORED = 1 << 10,
    OPTION_APART = 1 << 11,
    OPTION_TWO_SIDED = 1 << 12,
    OPTION_SURFACE_MAP = 1 << 13,
    OPTION_NORMAL_MAP = 1 << 14,
    OPTION_OCCLUSION_MAP = 1 << 15,
    OPTION_GLOW = 1 << 16,
    OPTION_GLOW_MAP = 1 << 17,
    OPTION_LAYERS_MAP = 1 << 18,
    OPTION_TINT_MAP = 1 << 19,
    OPTION_SPECULAR = 1 << 20,
    OPTION_SHEEN = 1 << 21,
    OPTION_COAT = 1 << 22,
    OPTION_GLASS = 1 << 23,
    OPTION_SUN = 1 << 24,
    OPTION_CLIP = 1 << 25,
};

enum attribute {
    ATTRIBUTE_CORNER,
    ATTRIBUTE_EDGE,
    ATTRIBUTE_TEXEL,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_COLOR,
    ATTRIBUTE_TANGENT,
    ATTRIBUTE_COUNT,
};

enum uniform {
    UNIFORM_TO_CLIP,
    UNIFORM_LIGHT,
    UNIFORM_EYE,
    UNIFORM_TINT,
    UNIFORM_AMBIENT,
    UNIFORM_SPECULAR,
    UNIFORM_SHININESS,
    UNIFORM_EXPONENT,
    UNIFORM_BASE_COLOR,
    UNIFORM_CUTOFF,
    UNIFORM_DIFFUSE,
    UNIFORM_HALF_SIZE,
    UNIFORM_PICTURE_SHARE,
    UNIFORM_CORE,
    UNIFORM_STRENGTH,
    UNIFORM_OPACITY,
    UNIFORM_OTHER_PICTURE,
    UNIFORM_TO_ENVIRONMENT,
    UNIFORM_POSE,
    UNIFORM_TURN,
    UNIFORM_COLOR,
    UNIFORM_SURFACE,
    UNIFORM_REFLECTANCE,
    UNIFORM_GLOW,
    UNIFORM_COAT,
    UNIFORM_SHEEN,
    UNIFORM_SHEEN_CURVE,
    UNIFORM_TRANSMISSION,
    UNIFORM_ABSORPTION,
    UNIFORM_TO_SUN,
    UNIFORM_SUN,
    UNIFORM_MAPPINGS,
    UNIFORM_TO_FRAME,
    UNIFORM_YUV_TO_RGB,
    UNIFORM_YUV_OF_BLACK,
    UNIFORM_BLUE_CHROMA,
    UNIFORM_RED_CHROMA,
    UNIFORM_TO_WORLD,
    UNIFORM_LIGHT_POSITION,
    UNIFORM_EYE_POSITION,
    UNIFORM_LIGHT_COLOR,
    UNIFORM_TIME,
    UNIFORM_I_RESOLUTION,
    UNIFORM_I_TIME,
    UNIFORM_I_FRAME,
    UNIFORM_I_DATE,
    UNIFORM_ENVIRONMENT,
    UNIFORM_PICTURE, /* and the other maps, in the order of enum map_kind */
    UNIFORM_SURFACE_MAP,
    UNIFORM_NORMAL_MAP,
    UNIFORM_OCCLUSION_MAP,
    UNIFORM_GLOW_MAP,
    UNIFORM_LAYERS_MAP,
    UNIFORM_TINT_MAP,
    UNIFORM_COUNT,
};

struct program {
    enum program_kind kind;
    unsigned options;
    uint64_t picture_id; /* of the owner's shader that is in it, or 0 */
    bool is_forgotten;
    struct program *next;
    GLuint name;
    struct error *refusal;         /* kept, so that a refused shader is not compiled again */
    GLint uniforms[UNIFORM_COUNT]; /* -1, which GL ignores, where this program has none */
};

/* A zeroed struct is an empty set. */
struct programs {
    struct program *first;
};

/* Makes the program current. On failure, returns NULL with the compiler's message in err. */
const struct program *programs_use(struct programs *programs, enum program_kind kind,
                                   unsigned options, struct error *err);

/* The same, for a kind that surrounds a shader of the owner's. */
const struct program *programs_use_owners(struct programs *programs, enum program_kind kind,
                                          unsigned options, const struct picture *shader,
                                          struct error *err);

int programs_count(const struct programs *programs);

/* These are like textures_forget() and textures_sweep(). */
void programs_forget(struct programs *programs, uint64_t picture_id);
void programs_sweep(struct programs *programs);

/* Frees the bookkeeping only, as the GL objects end with their context. */
void programs_abandon(struct programs *programs);

void program_place(const struct program *program, const struct placement *placement);

/* Makes what is drawn next let this share of what is behind it through, until GL_BLEND is disabled.
 */
void program_fade(float transparency);

/* Enables the attributes in a mask of (1 << attribute), and no others. */
void program_enable_attributes(unsigned mask);
