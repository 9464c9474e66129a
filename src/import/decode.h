/* A picture file's bytes to pixels. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "base/error.h"

struct decode_request {
    const uint8_t *bytes;
    size_t size;
    /* A decoder may give fewer pixels than the file has, down to this many on the longer side, or
     * on the shorter one. */
    int enough_px;
    bool on_shorter_side;
};

/* As stored in the file: not yet upright, not yet sRGB. */
struct decoded {
    GdkPixbuf *pixels;
    int orientation; /* EXIF's, 1 to 8; 0 if the file has none */
    GBytes *profile; /* ICC, or NULL */
};

/* Recognises the format by content. Refuses a file that is cut short. */
bool decode_picture(const struct decode_request *request, struct decoded *out, struct error *err);
void decoded_clear(struct decoded *decoded);

/* For the decoders themselves. */
#define CUT_SHORT "the file is cut short; copy it again"
bool decode_jpeg(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_png(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err);
/* data starts with the TIFF header, or with "Exif\0\0" and then that. */
int decode_exif_orientation(const uint8_t *data, size_t size);
