/* Draws the faces of the cube or box. It is convex, so there is no depth buffer. */
#pragma once

#include "render/failure.h"
#include "render/program.h"
#include "render/texture.h"

bool cube_draw(struct programs *programs, struct textures *textures, const struct cube_layer *cube,
               struct draw_failure *failure);
