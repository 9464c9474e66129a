#pragma once

#include "model/mesh/mtl.h"

/* Reads its textures. The classic shadings get only the maps that they use. */
struct mesh_material mtl_make_material(struct mesh *mesh, const struct mtl_material *source);
