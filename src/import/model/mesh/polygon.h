/* Triangulates a face by ear clipping. The face may be concave, and may have holes that are bridged
 * to its outline, as CAD programs write them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CONCAVE_CORNERS_MAX 10000

/* Writes count - 2 triangles, as indices into corners. Returns false for a concave face with more
 * than CONCAVE_CORNERS_MAX corners. */
bool polygon_triangulate(const float *const *corners, uint32_t count, uint32_t *triangles);
