/* Decodes a picture file's bytes to pixels. */
#pragma once

#include "files/result.h"
#include "picture/decoded.h"

/* What a picture's header says about it. */
struct picture_info {
    int width_px, height_px;
    bool is_logo;             /* an SVG, or a picture with transparency */
    bool is_drawing;          /* an SVG or a PDF's page, whose size gives only its shape */
    bool has_rounded_corners; /* its top edge is transparent only near its ends */
};

struct decode_request;
typedef bool decode_fn(const struct decode_request *request, struct decoded *out,
                       struct error *err);

struct decode_request {
    const uint8_t *bytes;
    size_t size;
    /* A decoder may scale the picture down, as long as this many pixels remain on the longer side,
     * or on the shorter side with on_shorter_side. */
    int enough_px;
    bool on_shorter_side;
    struct size space; /* if it is given, an SVG or a PDF's page is drawn as large as fits in it */
    bool is_texture;   /* use the stored values as they are, whatever the file's gamma */
    int page;          /* a PDF's page, counted from 1; 0 if none is named */
    /* path and result may be NULL. The result receives notes and remarks, and is made to depend on
     * the files that the picture links to. */
    const char *path;
    struct result *result;
    /* If info is not NULL, a decoder may fill it in and return no pixels. */
    struct picture_info *info;
    bool *is_animated; /* if this is not NULL, it is set for a picture that has more frames */
    /* Decodes the pictures that are embedded in an SVG. decode_picture() sets this field. */
    decode_fn *decode_inner;
    /* How many SVGs this picture is nested in. */
    int depth;
};

/* Recognises the format by content. Refuses a file that is cut short. */
decode_fn decode_picture;

/* Decodes a file, and makes the result depend on it. The caller sets only enough_px,
 * on_shorter_side and space in wanted. Refuses a picture that is wholly transparent. */
bool decode_source(struct result *result, const char *path, struct decode_request wanted,
                   struct decoded *out, struct error *err);

/* Reads little more than the header. In a PNG, only the first row is checked for transparency. */
bool decode_info(struct decode_request request, struct picture_info *info, struct error *err);

/* Judges by a file's first DECODE_HEAD_BYTES. If the file is not a picture, err says what it is. */
#define DECODE_HEAD_BYTES 4096
bool decode_recognises(const char *path, const uint8_t *head, size_t size, struct error *err);

/* Checks only the file's last bytes. False means that the file may be cut short, and
 * decode_has_end() can tell more. */
bool decode_looks_whole(const uint8_t *bytes, size_t size);

/* Searches the whole file for an end marker, as phones append their own data after the marker. */
bool decode_has_end(const uint8_t *bytes, size_t size);
