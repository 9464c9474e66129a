/* Chooses a GIF frame's colours. giflib's own quantiser ignores how common a colour is, and so
 * merges the dark tones of a photo and of the shadow. */
#pragma once

#include <gif_lib.h>
#include <stdint.h>

#define PALETTE_SIZE 256

/* Fills in the palette, and an index into it for each of count RGBA pixels. */
void palette_choose(const uint8_t *pixels, size_t count, GifColorType palette[PALETTE_SIZE],
                    GifByteType *indices);
