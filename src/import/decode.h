/* A picture file's bytes to pixels. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "import/result.h"

struct decode_request {
    const uint8_t *bytes;
    size_t size;
    /* A decoder may give fewer pixels than the file has, down to this many on the longer side, or
     * on the shorter one. */
    int enough_px;
    bool on_shorter_side;
    /* For a file that may link to others, which the result then depends on. Both may be NULL. */
    const char *path;
    struct result *result;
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

/* From a file's first DECODE_HEAD_BYTES. */
#define DECODE_HEAD_BYTES 4096
bool decode_recognises(const uint8_t *head, size_t size);

/* A glance at a file's end. False does not prove that it is cut short, only that it might be. */
bool decode_looks_whole(const uint8_t *bytes, size_t size);

/* For the decoders themselves. */
#define NO_MEMORY "it is past this board's memory limit; save it smaller"
#define CUT_SHORT "the file is cut short; copy it again"
bool decode_jpeg(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_png(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_webp(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_heif(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_svg(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_gif(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_bmp(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_tiff(const struct decode_request *request, struct decoded *out, struct error *err);
bool decode_damaged(const char *detail, struct error *err);
void decode_unpremultiply(GdkPixbuf *pixels);
/* Turns Cairo's ARGB words into RGBA bytes. */
void decode_from_cairo(uint8_t *pixels, size_t count);
bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err);
/* data starts with the TIFF header, or with "Exif\0\0" and then that. */
int decode_exif_orientation(const uint8_t *data, size_t size);
