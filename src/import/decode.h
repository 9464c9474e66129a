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

/* For a file that does not look whole: reads it for an end marker, which phones follow with data of
 * their own. */
bool decode_has_end(const uint8_t *bytes, size_t size);
