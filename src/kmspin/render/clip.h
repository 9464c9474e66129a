/* Draws with a clip's frame in place of its picture. */
#pragma once

#include "render/failure.h"
#include "render/program.h"
#include "render/texture.h"

/* The program is in use, and has OPTION_CLIP. Texture coordinates then run from 0 to 1 across the
 * upright frame. */
bool clip_use(const struct program *program, struct textures *textures,
              const struct picture *picture, const struct clip_frame *frame,
              struct draw_failure *failure);
