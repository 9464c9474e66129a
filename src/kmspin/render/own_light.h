/* Lights the cube with the shader that material.shader names. */
#pragma once

#include "render/program.h"
#include "render/texture.h"

/* options may have OPTION_EDGE and OPTION_CLIP. Returns NULL if the shader cannot be used. */
const struct program *own_light_use(struct programs *programs, const struct picture *shader,
                                    unsigned options, struct error *err);

/* Sets the uniforms of the program that is in use. A plain face gets a white picture. */
void own_light_set(const struct program *program, struct textures *textures,
                   const struct cube_layer *cube, const struct face_draw *face);
