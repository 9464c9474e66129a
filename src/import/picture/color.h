/* Converting to sRGB by ICC profile. A missing or unusable profile means sRGB, as in browsers. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdbool.h>
#include <stdint.h>

void color_to_srgb(GdkPixbuf *pixels, GBytes *profile);

/* For a file that only names its red, green, blue and white, as x and y. The curve is sRGB's. */
GBytes *color_profile_from_primaries(double xy[4][2]);

/* CMYK rows to RGB. Adobe's files store the inks inverted. */
struct cmyk_converter *cmyk_converter_create(GBytes *profile, bool inverted);
void cmyk_converter_apply(const struct cmyk_converter *converter, const uint8_t *cmyk, uint8_t *rgb,
                          int count);
void cmyk_converter_destroy(struct cmyk_converter *converter);
