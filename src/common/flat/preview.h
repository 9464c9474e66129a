/* A preview on its way from kmspin to the helper, which encodes it: a header, and then each frame's
 * duration in milliseconds as a uint32_t, followed by its RGBA pixels. */
#pragma once

#include <stdint.h>

/* The helper's only argument when it encodes a preview. It reads the frames from standard input,
 * and writes the file to standard output. */
#define PREVIEW_ARGUMENT "--preview"

enum preview_format {
    PREVIEW_GIF,
    PREVIEW_WEBP,
};

struct preview_header {
    uint32_t format, width_px, height_px;
};
