/* Draws the cube's faces. It is convex, so there is no depth buffer. */
#pragma once

#include "render/failure.h"
#include "render/program.h"
#include "render/texture.h"
#include "scene/scene.h"

bool cube_draw(struct programs *programs, struct textures *textures, const struct object_draw *cube,
               struct rgb background, struct draw_failure *failure);
