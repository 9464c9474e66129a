#include "picture/decoded.h"

#include <string.h>

#define INVISIBLE_ALPHA 2 /* drawing programs may leave an almost transparent frame */

void decoded_clear(struct decoded *decoded) {
    g_clear_object(&decoded->pixels);
    g_bytes_unref(decoded->profile);
    *decoded = (struct decoded){0};
}

bool decoded_is_on_its_side(const struct decoded *decoded) {
    return decoded->orientation >= 5;
}

struct size decoded_size(const struct decoded *decoded) {
    int width = gdk_pixbuf_get_width(decoded->pixels),
        height = gdk_pixbuf_get_height(decoded->pixels);
    return decoded_is_on_its_side(decoded) ? (struct size){height, width}
                                           : (struct size){width, height};
}

bool row_is_see_through(const uint8_t *rgba, int width_px) {
    for (size_t x = 0; x < (size_t)width_px; x++)
        if (rgba[4 * x + 3] < 128)
            return true;
    return false;
}

static bool row_is_visible(const uint8_t *rgba, int width_px) {
    for (size_t x = 0; x < (size_t)width_px; x++)
        if (rgba[4 * x + 3] > INVISIBLE_ALPHA)
            return true;
    return false;
}

static bool any_row(GdkPixbuf *pixels, bool (*matches)(const uint8_t *rgba, int width_px)) {
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(pixels);
    for (size_t y = 0; y < (size_t)gdk_pixbuf_get_height(pixels); y++)
        if (matches(gdk_pixbuf_read_pixels(pixels) + y * pitch, gdk_pixbuf_get_width(pixels)))
            return true;
    return false;
}

bool decoded_is_logo(const struct decoded *decoded) {
    return decoded->is_drawing || (gdk_pixbuf_get_has_alpha(decoded->pixels) &&
                                   any_row(decoded->pixels, row_is_see_through));
}

bool decoded_is_invisible(const struct decoded *decoded) {
    return gdk_pixbuf_get_has_alpha(decoded->pixels) && !any_row(decoded->pixels, row_is_visible);
}

void decoded_make_opaque(struct decoded *decoded) {
    GdkPixbuf *pixels = decoded->pixels;
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(pixels);
    int width = gdk_pixbuf_get_has_alpha(pixels) ? gdk_pixbuf_get_width(pixels) : 0;
    for (size_t y = 0; y < (size_t)gdk_pixbuf_get_height(pixels); y++) {
        uint8_t *row = gdk_pixbuf_get_pixels(pixels) + y * pitch;
        for (size_t x = 0; x < (size_t)width; x++)
            row[4 * x + 3] = 255;
    }
}

void pixels_from_cairo(uint8_t *pixels, size_t count) {
    for (; count > 0; count--, pixels += 4) {
        uint32_t word;
        memcpy(&word, pixels, sizeof word);
        word = GUINT32_TO_BE(word << 8 | word >> 24);
        memcpy(pixels, &word, sizeof word);
    }
}

struct pixel_view decoded_view(const struct decoded *decoded) {
    const GdkPixbuf *pixels = decoded->pixels;
    return (struct pixel_view){gdk_pixbuf_read_pixels(pixels), gdk_pixbuf_get_width(pixels),
                               gdk_pixbuf_get_height(pixels), gdk_pixbuf_get_rowstride(pixels),
                               gdk_pixbuf_get_n_channels(pixels)};
}
