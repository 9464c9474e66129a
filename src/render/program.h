/* Shader programs, each compiled when it is first needed. */
#pragma once

#include <GLES2/gl2.h>

#include "base/error.h"
#include "scene/scene.h"

enum program_kind {
    PROGRAM_PHONG,
    PROGRAM_BLINN,
    PROGRAM_OUTLINE,
    PROGRAM_MODEL,
    PROGRAM_OVERLAY,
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
    OPTION_COMBINATIONS = 1 << 6,
};

enum attribute {
    ATTRIBUTE_CORNER,
    ATTRIBUTE_EDGE,
    ATTRIBUTE_TEXEL,
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_COLOR,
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
    UNIFORM_COUNT,
};

struct program {
    GLuint name;
    struct error *refusal;         /* kept, so that it is not compiled again for each frame */
    GLint uniforms[UNIFORM_COUNT]; /* -1, which GL ignores, where this program has none */
};

/* Zero is an empty set. */
struct programs {
    struct program built[PROGRAM_KIND_COUNT][OPTION_COMBINATIONS];
};

/* Makes the program current. Returns NULL, with the compiler's words in err, if it cannot. */
const struct program *programs_use(struct programs *programs, enum program_kind kind,
                                   unsigned options, struct error *err);

/* Frees the bookkeeping only, as the GL objects end with their context. */
void programs_abandon(struct programs *programs);

void program_place(const struct program *program, const struct placement *placement);

/* Enables the attributes in a mask of (1 << attribute), and no others. */
void program_enable_attributes(unsigned mask);
