/* A display's first frame, kept so that the next start can show it before the GL driver loads: a
 * header, then the part that is not background, as XRGB8888 rows. */
#pragma once

#include "base/error.h"
#include "base/screen.h"

struct poster_header {
    uint64_t key; /* a hash of all the settings that affect the frame */
    uint16_t screen_width_px, screen_height_px;
    uint16_t left_px, top_px, width_px, height_px;
    uint32_t background;
};

struct poster {
    struct poster_header header;
    const uint32_t *pixels;
};

/* bytes must be aligned to 4, and the result points into them. */
bool poster_parse(const uint8_t *bytes, size_t size, struct poster *poster, struct error *err);

/* Encodes a frame into body, which needs space for a header and the whole frame. Returns the
 * bytes used. */
size_t poster_encode(const struct image *frame, uint64_t key, uint8_t *body);

/* Fills a whole screen of XRGB8888, writing each pixel once and reading none. */
void poster_draw(const struct poster *poster, uint8_t *screen, size_t pitch);
