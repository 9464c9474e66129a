/* Converts decoded pixels to a flat picture. */
#pragma once

#include "files/result.h"
#include "flat/picture.h"
#include "picture/decode.h"

/* The smallest power of two that is at least value, but no more than most. */
int power_of_two_from(int value, int most);

/* Scales the pixels, converts them to sRGB, and turns them upright. The size is measured after the
 * rotation. */
bool texture_convert_upright(struct decoded *decoded, struct size size, struct error *err);

/* Like texture_convert_upright(), but with the sharpest resampling, for a picture that is shown
 * pixel for pixel. The pixels must be opaque. */
bool texture_convert_sharply(struct decoded *decoded, struct size size, struct error *err);

/* Crops to the centre, so that the picture has this aspect ratio once it is upright. */
void texture_crop(struct decoded *decoded, double aspect);

/* How an opaque texture may be packed. A picture that was made to measure must stay exact, and so
 * must a logo or a drawing. */
enum flat_packing texture_packing(struct size source, struct size texture, bool is_artwork);

/* Adds a flat picture to the result and returns its first mipmap level, zeroed. After filling in
 * that level, call texture_finish() to make the others. */
struct image texture_reserve(struct result *result, int width_px, int height_px, bool mipmaps);
void texture_finish(struct image level);

/* The traits of the picture whose first level texture_reserve() returned. */
struct picture_traits *texture_traits(struct image level);

/* Fills in the brightness among those traits. */
void texture_measure_brightness(struct image level);

/* Fills the level with an opaque colour, given as 0xRRGGBB. */
void texture_fill(struct image level, uint32_t color);

/* Composites pixels over the centre of the level. The level has premultiplied alpha, and the pixels
 * have straight alpha. */
void texture_composite(struct image level, GdkPixbuf *pixels);
