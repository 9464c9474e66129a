/* Draws the layers that are not lit: the backdrop, shadows and overlays. */
#pragma once

#include "render/failure.h"
#include "render/program.h"
#include "render/texture.h"

bool backdrop_draw(struct programs *programs, struct textures *textures,
                   const struct backdrop_layer *backdrop, struct rgb background,
                   struct draw_failure *failure);
bool shadow_draw(struct programs *programs, const struct shadow_layer *shadow,
                 struct draw_failure *failure);
bool overlay_draw(struct programs *programs, struct textures *textures,
                  const struct overlay_layer *overlay, struct draw_failure *failure);
