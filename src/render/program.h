/* Shader programs, each compiled when it is first needed. */
#pragma once

#include <GLES2/gl2.h>

#include "base/error.h"

enum program_kind {
    PROGRAM_PHONG,
    PROGRAM_BLINN,
    PROGRAM_OUTLINE,
    PROGRAM_KIND_COUNT,
};

/* Each becomes a #define in both stages. */
enum program_option {
    OPTION_TEXTURED = 1 << 0,
    OPTION_EDGE = 1 << 1,
    OPTION_COMBINATIONS = 1 << 2,
};

enum attribute {
    ATTRIBUTE_CORNER,
    ATTRIBUTE_EDGE,
    ATTRIBUTE_COUNT,
};

enum uniform {
    UNIFORM_FACE_TO_CLIP,
    UNIFORM_LIGHT,
    UNIFORM_EYE,
    UNIFORM_TINT,
    UNIFORM_AMBIENT,
    UNIFORM_SPECULAR,
    UNIFORM_SHININESS,
    UNIFORM_COUNT,
};

struct program {
    GLuint name;
    GLint uniforms[UNIFORM_COUNT]; /* -1, which GL ignores, where this program has none */
};

/* Zero is an empty set. */
struct programs {
    struct program built[PROGRAM_KIND_COUNT][OPTION_COMBINATIONS];
};

/* Makes the program current. Returns NULL, with the compiler's words in err, if it cannot. */
const struct program *programs_use(struct programs *programs, enum program_kind kind,
                                   unsigned options, struct error *err);
