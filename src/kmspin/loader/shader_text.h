/* The text of an owner's shader, before a compiler sees it and after one has refused it. Pure. */
#pragma once

#include "flat/shader.h"

/* Replaces with spaces all that a compiler need not or must not see: a byte order mark, comments,
 * the lines "#version" and "#extension", and declarations of the uniforms that kmspin declares
 * itself. Each line keeps its number. The text has size bytes, and then a NUL.
 *
 * It reads traits->is_lighting, and sets traits->is_animated. It returns false if the text is
 * plainly not a shader of that kind. */
bool shader_text_prepare(char *text, size_t size, struct shader_traits *traits, struct error *err);

/* Adds advice and a line to what the GL driver has said of a prepared text. Returns false. */
bool shader_text_explain(const char *text, const struct error *drivers, struct error *err);
