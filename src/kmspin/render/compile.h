/* Compiles and links a shader program, and says in the owner's terms why a driver refuses it. */
#pragma once

#include <GLES2/gl2.h>

#include "base/error.h"

/* Each of the two texts starts with a #version line. */
struct program_text {
    const char *vertex, *fragment;
    const char *version;  /* replaces those two lines; NULL keeps them */
    const char *defines;  /* lines that go after them */
    const char *owners;   /* replaces the fragment shader's line "@"; may be NULL */
    const char *appendix; /* goes at the end of the fragment shader */
};

/* attributes has the name for each location, and ends in NULL. Returns 0 on failure, and err->line
 * is then the line of the owner's text that is to blame, if the driver names one. */
GLuint compile_program(const struct program_text *text, const char *const *attributes,
                       struct error *err);
