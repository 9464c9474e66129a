/* A picture file becomes one face of the cube: square, opaque, upright, sRGB, with mipmaps. */
#pragma once

#include "files/result.h"

bool import_face(struct result *result, const struct import_request *request, struct error *err);
