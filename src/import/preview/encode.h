/* Encodes the frames that flat/preview.h describes, as a file that loops for ever. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/screen.h"
#include "flat/preview.h"

struct frame_reader {
    FILE *in;
    struct image frame;
    int duration_ms;
};

/* Returns false at the end of the input. */
static inline bool frame_reader_next(struct frame_reader *reader) {
    uint32_t duration_ms = 0;
    size_t pixels = (size_t)reader->frame.width_px * (size_t)reader->frame.height_px;
    bool ok = fread(&duration_ms, sizeof duration_ms, 1, reader->in) == 1 &&
              fread(reader->frame.pixels, 4, pixels, reader->in) == pixels;
    reader->duration_ms = (int)duration_ms;
    return ok;
}

bool preview_encode(FILE *in, int out_fd, struct error *err);

bool preview_encode_gif(struct frame_reader *reader, int out_fd, struct error *err);
bool preview_encode_webp(struct frame_reader *reader, int out_fd, struct error *err);
