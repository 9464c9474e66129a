/* From decoded pixels to a flat picture. */
#pragma once

#include "base/screen.h"
#include "import/decode.h"
#include "import/result.h"

/* The least power of two that is at least value, but no more than most. */
int power_of_two_from(int value, int most);

/* Replaces the pixels with upright sRGB ones. The size is counted before they are turned upright.
 */
bool texture_develop(struct decoded *decoded, int width_px, int height_px, struct error *err);

/* Adds a flat picture to the result and returns its first level, zeroed. After filling that in,
 * call texture_finish() to make the other levels. */
struct image texture_reserve(struct result *result, int width_px, int height_px, bool mipmaps);
void texture_finish(struct image level);

/* Says how much of a picture that has just been reserved is in use. */
void texture_set_used(struct image level, int width_px, int height_px);
