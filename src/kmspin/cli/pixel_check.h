/* Draws the classic cube into memory, and compares it with the CPU's reference. */
#pragma once

#include "render/capture.h"

#define PIXEL_ERROR_ALLOWED 6 /* out of 255; what a GPU with only 16-bit floats can reach */
#define PIXEL_CHECK_BASIC_VIEWS 4

/* Each number gives another view, with Phong and Blinn in turn. Raises *worst_error to the largest
 * difference, out of 255. Returns false if the cube cannot be drawn. */
bool pixel_check_run(struct gpu *gpu, struct renderer *renderer, int64_t view, double *worst_error,
                     struct error *err);
