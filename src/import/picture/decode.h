/* A picture file's bytes to pixels. */
#pragma once

#include "files/result.h"
#include "picture/decoded.h"

/* What a header tells of a picture. */
struct picture_info {
    int width_px, height_px;
    bool is_logo; /* an SVG, or a picture with transparency */
};

struct decode_request;
typedef bool decode_fn(const struct decode_request *request, struct decoded *out,
                       struct error *err);

struct decode_request {
    const uint8_t *bytes;
    size_t size;
    /* A decoder may give fewer pixels than the file has, down to this many on the longer side, or
     * on the shorter one. */
    int enough_px;
    bool on_shorter_side;
    bool is_texture; /* whose numbers count as they are stored, whatever its gamma */
    int page;        /* of a PDF, from 1; 0 if none is named */
    /* Both may be NULL. The result gets notes and remarks, and depends on files that this links to.
     */
    const char *path;
    struct result *result;
    /* If it is not NULL, a decoder may fill this in and give no pixels. */
    struct picture_info *info;
    /* For the pictures inside an SVG. decode_picture() sets the first. */
    decode_fn *decode_inner;
    int depth;
};

/* Recognises the format by content. Refuses a file that is cut short. */
decode_fn decode_picture;

/* The same from a file, which the result then depends on. wanted says only how much is enough.
 * Refuses a picture of which nothing can be seen. */
bool decode_source(struct result *result, const char *path, struct decode_request wanted,
                   struct decoded *out, struct error *err);

/* For the price of a header. Transparency counts if the first row has some. */
bool decode_info(struct decode_request request, struct picture_info *info, struct error *err);

/* From a file's first DECODE_HEAD_BYTES. If it is no picture, err says what it is. */
#define DECODE_HEAD_BYTES 4096
bool decode_recognises(const char *path, const uint8_t *head, size_t size, struct error *err);

/* A glance at a file's end. False does not prove that it is cut short, only that it might be. */
bool decode_looks_whole(const uint8_t *bytes, size_t size);

/* For a file that does not look whole: reads it for an end marker, which phones follow with data of
 * their own. */
bool decode_has_end(const uint8_t *bytes, size_t size);
