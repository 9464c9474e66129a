/* Converts to sRGB by an ICC profile. A missing or unusable profile means sRGB, as in browsers. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <stdbool.h>
#include <stdint.h>

void color_to_srgb(GdkPixbuf *pixels, GBytes *profile);

/* Makes a profile from the xy chromaticities of red, green, blue and white, with sRGB's transfer
 * curve. */
GBytes *color_profile_from_primaries(double xy[4][2]);

/* Converts rows of CMYK to RGB. Adobe's files store the values inverted. */
struct cmyk_converter *cmyk_converter_create(GBytes *profile, bool inverted);
void cmyk_converter_apply(const struct cmyk_converter *converter, const uint8_t *cmyk, uint8_t *rgb,
                          int count);
void cmyk_converter_destroy(struct cmyk_converter *converter);
