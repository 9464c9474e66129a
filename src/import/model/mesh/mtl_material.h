#pragma once

#include "model/mesh/mtl.h"

/* Converts an MTL material, and reads its textures. For Phong and Blinn shading, only the maps that
 * those shaders use are read. */
struct mesh_material mtl_make_material(struct mesh *mesh, const struct mtl_material *source);
