/* Converts a picture file to the texture for one face of the cube: opaque, upright, sRGB, and with
 * mipmaps. */
#pragma once

#include "files/result.h"

bool import_face(struct result *result, const struct import_request *request, struct error *err);
