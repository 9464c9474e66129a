/* The text of an owner's shader, before a compiler sees it. Pure. */
#pragma once

#include "flat/shader.h"

/* Replaces with spaces all that a compiler need not or must not see: a byte order mark, comments,
 * the lines "#version" and "#extension", and declarations of the uniforms that kmspin declares
 * itself. Each line keeps its number. The text has size bytes, and then a NUL.
 *
 * It reads traits->is_lighting, and sets traits->is_animated. It returns false if the text is
 * plainly not a shader of that kind. */
bool shader_text_prepare(char *text, size_t size, struct shader_traits *traits, struct error *err);

/* The number of the first line that has the word, or 0. */
int shader_text_find(const char *text, const char *word);
