/* A shader of the owner's. It is a picture that has text in place of pixels: either a moving
 * picture with a mainImage(), or the lighting that material.shader names. */
#pragma once

#include "base/error.h"

#define SHADER_MAX_BYTES (256 * 1024)
/* However heavy it is, a shader is drawn with at least about so many pixels. */
#define SHADER_LEAST_PIXELS (96 * 54)

/* What drawing a shader has cost in its trial. */
struct shader_cost {
    uint64_t renderer_hash; /* of the GL_RENDERER that drew it; 0 if there was no trial */
    double ns_per_pixel;
};

struct shader_traits {
    uint64_t text_hash, record_key; /* see loader/shader_record.h */
    struct shader_cost cost;
    uint32_t text_bytes; /* with the NUL; 0 for a picture that is not a shader */
    uint16_t is_lighting, is_animated;
};

/* Run with this one argument, kmspin reads a shader's flat file from its standard input, tries it
 * on the GPU, and writes a struct shader_verdict. It writes nothing if it finds no GL driver. */
#define SHADER_TRIAL_ARGUMENT "--shader-trial"

struct shader_verdict {
    struct shader_cost cost;
    struct error error; /* empty if the shader has passed */
    bool is_harmful;    /* it must not be tried again soon */
};

#define SHADER_HARM                                                                                \
    "it hangs, crashes or resets the GPU, or is far too heavy for it, so it is left out; look "    \
    "for a loop that does not end. It is tried again when its text changes, or after a day"
