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
    OPTION_SOFT = 1 << 6,
    OPTION_MIXED = 1 << 7,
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
    UNIFORM_DIFFUSE,
    UNIFORM_HALF_SIZE,
    UNIFORM_CORE,
    UNIFORM_STRENGTH,
    UNIFORM_OPACITY,
    UNIFORM_OTHER_PICTURE,
    UNIFORM_COUNT,
};

struct program {
    enum program_kind kind;
    unsigned options;
    struct program *next;
    GLuint name;
    struct error *refusal;         /* kept, so that it is not compiled again for each frame */
    GLint uniforms[UNIFORM_COUNT]; /* -1, which GL ignores, where this program has none */
};

/* Zero is an empty set. */
struct programs {
    struct program *first;
};

/* Makes the program current. Returns NULL, with the compiler's words in err, if it cannot. */
const struct program *programs_use(struct programs *programs, enum program_kind kind,
                                   unsigned options, struct error *err);

/* Frees the bookkeeping only, as the GL objects end with their context. */
void programs_abandon(struct programs *programs);

void program_place(const struct program *program, const struct placement *placement);

/* Enables the attributes in a mask of (1 << attribute), and no others. */
void program_enable_attributes(unsigned mask);
