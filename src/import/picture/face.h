/* Converts a picture file to the texture for one face of the cube: opaque, upright, sRGB, and with
 * mipmaps. */
#pragma once

#include "files/result.h"

bool import_face(struct result *result, const struct import_request *request, struct error *err);

/* The same, from options. With is_shaped, the picture's traits give the face's aspect ratio. */
bool face_import(struct result *result, const char *path, struct face_options options,
                 bool is_shaped, struct error *err);
