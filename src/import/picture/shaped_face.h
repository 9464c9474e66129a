/* Converts a picture file to a face of the picture's own shape, and chooses how it rests. In the
 * showroom it is a face like any other. At full screen it has exactly the pixels that it covers. */
#pragma once

#include "files/result.h"

bool import_shaped_face(struct result *result, const struct import_request *request,
                        struct error *err);
