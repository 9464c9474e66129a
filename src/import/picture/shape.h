/* Finds the shapes of pictures from their headers alone. */
#pragma once

#include "files/result.h"

struct picture_shape {
    double aspect;   /* width over height; 0 if it is not known */
    bool is_logo;    /* an SVG, or a picture with transparency */
    bool is_drawing; /* an SVG or a PDF's page, which can be drawn at any size */
    bool has_rounded_corners;
};

/* A broken file gives zeros, and is reported later when it is imported. */
struct picture_shape shape_of(struct result *result, const char *path);

/* Fails for a broken file, and makes the result depend on the file. */
bool shape_of_source(struct result *result, const char *path, struct picture_shape *shape,
                     struct error *err);

static inline bool shape_is_page(struct picture_shape shape) {
    return shape.is_drawing && !shape.is_logo;
}

/* The aspect ratio by which a picture may count as being in the screen's shape, or 0. A logo with
 * transparency does not count, whatever its shape, but an SVG may be a menu, and so may a picture
 * with rounded corners. */
double shape_for_screen(struct picture_shape shape);

/* The aspect ratio of a box for a photo, in ASPECT_ONEs; 0 for a logo. */
int shape_as_box(struct picture_shape shape);
