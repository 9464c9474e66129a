#include "import/backing.h"

#include <stdlib.h>

#include "base/util.h"

#define BACKING_LIGHT 0xf2f2f2
#define BACKING_MIDDLE 0x8c8c8c
#define BACKING_DARK 0x3a3d44

struct view {
    const uint8_t *bytes;
    int width, height, pitch, channels;
};

static const uint8_t *pixel_at(const struct view *view, int x, int y) {
    return view->bytes + (size_t)y * (size_t)view->pitch + (size_t)x * (size_t)view->channels;
}

static int brightness(const uint8_t *pixel) {
    return (54 * pixel[0] + 183 * pixel[1] + 19 * pixel[2]) >> 8;
}

static bool is_clear(const struct view *view, int x, int y) {
    return x >= 0 && y >= 0 && x < view->width && y < view->height && pixel_at(view, x, y)[3] < 128;
}

/* What must stand out from the face is the logo's outline, whatever lies inside it. Returns false
 * if the picture has no such outline. */
static bool contrast_with_outline(const struct view *view, uint32_t *color) {
    int64_t dark = 0, light = 0, all = 0;
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            if (is_clear(view, x, y) || !(is_clear(view, x - 2, y) || is_clear(view, x + 2, y) ||
                                          is_clear(view, x, y - 2) || is_clear(view, x, y + 2)))
                continue;
            int value = brightness(pixel_at(view, x, y));
            dark += value < 100;
            light += value > 180;
            all++;
        }
    }
    bool has_dark = dark * 8 > all, has_light = light * 8 > all;
    *color = !has_light ? BACKING_LIGHT : has_dark ? BACKING_MIDDLE : BACKING_DARK;
    return all > 0;
}

/* A logo saved on white or black should not stand in a box of another shade. */
static bool continue_plain_border(const struct view *view, uint32_t *color) {
    int grey = pixel_at(view, 0, 0)[1];
    for (int y = 0; y < view->height; y++) {
        bool whole_row = y == 0 || y == view->height - 1;
        for (int x = 0; x < view->width; x += whole_row ? 1 : MAX_OF(view->width - 1, 1))
            for (int i = 0; i < 3; i++)
                if (abs(pixel_at(view, x, y)[i] - grey) > 6)
                    return false;
    }
    *color = (uint32_t)grey * 0x010101;
    return true;
}

uint32_t backing_color(GdkPixbuf *pixels) {
    struct view view = {gdk_pixbuf_read_pixels(pixels), gdk_pixbuf_get_width(pixels),
                        gdk_pixbuf_get_height(pixels), gdk_pixbuf_get_rowstride(pixels),
                        gdk_pixbuf_get_n_channels(pixels)};
    uint32_t color;
    bool has_alpha = view.channels == 4;
    if (has_alpha && contrast_with_outline(&view, &color))
        return color;
    if (has_alpha && pixel_at(&view, 0, 0)[3] < 255)
        return BACKING_LIGHT;
    return continue_plain_border(&view, &color) ? color : BACKING_LIGHT;
}
