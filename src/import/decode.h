/* A picture file's bytes to pixels. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "import/result.h"

struct size {
    int width_px, height_px;
};

/* What a header tells of a picture. */
struct picture_form {
    int width_px, height_px;
    bool is_logo; /* an SVG, or a picture with transparency */
};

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
    /* If it is not NULL, a decoder may fill this in and give no pixels. */
    struct picture_form *form;
};

/* As stored in the file: not yet upright, not yet sRGB. */
struct decoded {
    GdkPixbuf *pixels;
    int orientation; /* EXIF's, 1 to 8; 0 if the file has none */
    GBytes *profile; /* ICC, or NULL */
    bool is_drawing; /* from an SVG */
};

/* Recognises the format by content. Refuses a file that is cut short. */
bool decode_picture(const struct decode_request *request, struct decoded *out, struct error *err);
void decoded_clear(struct decoded *decoded);

/* The same from a file, which the result then depends on. wanted says only how much is enough. */
bool decode_source(struct result *result, const char *path, struct decode_request wanted,
                   struct decoded *out, struct error *err);

/* Once it has been turned upright. */
struct size decoded_size(const struct decoded *decoded);
bool decoded_is_on_its_side(const struct decoded *decoded);
bool decoded_is_logo(const struct decoded *decoded);

/* The same two facts, for the price of a header. Transparency counts if the first row has some. */
bool decode_form(const uint8_t *bytes, size_t size, struct picture_form *form, struct error *err);

/* From a file's first DECODE_HEAD_BYTES. */
#define DECODE_HEAD_BYTES 4096
bool decode_recognises(const uint8_t *head, size_t size);

/* A glance at a file's end. False does not prove that it is cut short, only that it might be. */
bool decode_looks_whole(const uint8_t *bytes, size_t size);

/* For a file that does not look whole: reads it for an end marker, which phones follow with data of
 * their own. */
bool decode_has_end(const uint8_t *bytes, size_t size);
