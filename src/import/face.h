/* A picture file becomes one face of the cube: square, opaque, upright, sRGB, with mipmaps. */
#pragma once

#include "base/look.h"
#include "import/result.h"

bool import_face(struct result *result, const char *path, enum fit fit, int max_side_px,
                 struct error *err);
