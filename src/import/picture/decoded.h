/* A picture as a decoder gives it. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdbool.h>
#include <stdint.h>

#include "picture/lettering.h"

/* The pixels are as the file stores them: not yet upright, and not yet converted by the profile. */
struct decoded {
    GdkPixbuf *pixels;
    int orientation; /* EXIF's, 1 to 8; 0 if the file has none */
    GBytes *profile; /* ICC, or NULL */
    bool is_drawing; /* from an SVG */
};

void decoded_clear(struct decoded *decoded);

/* The picture's size once it has been turned upright. */
struct size decoded_size(const struct decoded *decoded);
bool decoded_is_on_its_side(const struct decoded *decoded);

bool decoded_is_logo(const struct decoded *decoded);
bool decoded_is_invisible(const struct decoded *decoded);
void decoded_make_opaque(struct decoded *decoded);

bool row_is_see_through(const uint8_t *rgba, int width_px);

/* Converts Cairo's ARGB words to RGBA bytes. */
void pixels_from_cairo(uint8_t *pixels, size_t count);

/* The pixels as they are stored, which may not be upright. */
struct pixel_view decoded_view(const struct decoded *decoded);
