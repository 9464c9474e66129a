/* Makes a decoded frame of any size and format into a frame for the player: 8-bit YUV 4:2:0 in
 * BT.601 or BT.709, opaque, in square pixels, and fitted to its face. The frame is not turned, as
 * the GPU does that for nothing. A shaper lasts as long as its process. */
#pragma once

#include "video/reader.h"
#include "video/yuv.h"

/* size is that of an upright frame. */
struct shaper *shaper_create(struct size size, const struct clip_traits *traits);

/* The size of the frames that it makes of this reader's frames. */
struct size shaper_size(const struct shaper *shaper, const struct reader *reader);

/* Shapes the reader's current frame into planes, and fills in the news but for its times. */
bool shaper_run(struct shaper *shaper, const struct reader *reader, uint8_t *planes,
                struct clip_news *news, struct error *err);

/* Returns the reader's current frame in RGBA, at its own size. It lasts until the next call. */
AVFrame *shaper_to_rgba(struct shaper *shaper, const struct reader *reader, struct error *err);

/* Whether the frame is in RGB or has transparency, as an animated picture's frames are. */
bool frame_is_artwork(const AVFrame *frame);
