/* What the helper may use, and what it refuses to try. */
#pragma once

#include "base/error.h"

#define MEGABYTE (INT64_C(1024) * 1024)
#define PICTURE_MAX_MEGAPIXELS 250
#define PICTURE_MAX_BYTES (256 * MEGABYTE)

/* Lowers this process's priority, caps its memory, and closes all that it inherited. */
void caps_apply(void);

/* Refuses, by naming the limit, work that needs more memory than the cap. */
bool caps_allow_memory(int64_t bytes, struct error *err);

/* The same for a picture that takes bytes_per_pixel while it is decoded. */
bool caps_allow_picture(int64_t width_px, int64_t height_px, double bytes_per_pixel,
                        struct error *err);
