/* From decoded pixels to a flat picture. */
#pragma once

#include "files/result.h"
#include "flat/picture.h"
#include "picture/decode.h"

/* The least power of two that is at least value, but no more than most. */
int power_of_two_from(int value, int most);

/* Replaces the pixels with upright sRGB ones. The size is counted before they are turned upright.
 */
bool texture_convert(struct decoded *decoded, int width_px, int height_px, struct error *err);

/* The same, with the size counted afterwards. */
bool texture_convert_upright(struct decoded *decoded, struct size size, struct error *err);

/* Keeps the middle, in this shape once it is upright. */
void texture_crop(struct decoded *decoded, double aspect);

/* Adds a flat picture to the result and returns its first level, zeroed. After filling that in,
 * call texture_finish() to make the other levels. */
struct image texture_reserve(struct result *result, int width_px, int height_px, bool mipmaps);
void texture_finish(struct image level);

/* Of a picture that has just been reserved. */
struct picture_header *texture_header(struct image level);

/* Makes it opaque, and 0xRRGGBB all over. */
void texture_fill(struct image level, uint32_t color);

/* Lays pixels over its middle. Its alpha is premultiplied, and theirs is not. */
void texture_composite(struct image level, GdkPixbuf *pixels);
