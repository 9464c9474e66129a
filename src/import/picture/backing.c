#include "picture/backing.h"

#include <stdlib.h>

#include "picture/backing_greys.h"
#include "picture/texture.h"

#define LOST_WITHIN 48 /* a mark this close to its background in brightness is hard to see */

#define EXTENSION_SIDE_PX 48 /* the background is blurred at this size, and then enlarged */
#define EXTENSION_BLUR_PASSES 10
#define EXTENSION_SHADE 0.88F /* so that the picture stands out from it */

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

/* Counts the pixels of each brightness along a cut-out's outline, and returns their number. */
static int64_t trace_outline(const struct view *view, int (*measure)(const uint8_t *pixel),
                             int64_t counts[256]) {
    int64_t all = 0;
    for (int y = 0; y < view->height; y++) {
        for (int x = 0; x < view->width; x++) {
            if (is_clear(view, x, y) || !(is_clear(view, x - 2, y) || is_clear(view, x + 2, y) ||
                                          is_clear(view, x, y - 2) || is_clear(view, x, y + 2)))
                continue;
            counts[measure(pixel_at(view, x, y))]++;
            all++;
        }
    }
    return all;
}

/* Chooses a grey that contrasts with the logo's outline, whatever colours lie inside the outline.
 * Returns false if the picture has no outline against transparency. */
static bool contrast_with_outline(const struct view *view, uint32_t *color) {
    int64_t counts[256] = {0}, all = trace_outline(view, brightness, counts);
    *color = backing_for_marks(counts);
    return all > 0;
}

/* If the picture's border is one plain colour, gives that colour. A slide, or a logo saved on white
 * or black, should not appear in a box of another shade. */
static bool continue_plain_border(const struct view *view, bool must_be_grey, uint32_t *color) {
    const uint8_t *corner = pixel_at(view, 0, 0);
    const uint8_t border[] = {corner[must_be_grey ? 1 : 0], corner[1],
                              corner[must_be_grey ? 1 : 2]};
    for (int y = 0; y < view->height; y++) {
        bool whole_row = y == 0 || y == view->height - 1;
        for (int x = 0; x < view->width; x += whole_row ? 1 : MAX_OF(view->width - 1, 1))
            for (int i = 0; i < 3; i++)
                if (abs(pixel_at(view, x, y)[i] - border[i]) > 6)
                    return false;
    }
    *color = (uint32_t)(border[0] << 16 | border[1] << 8 | border[2]);
    return true;
}

static struct view view_of(GdkPixbuf *pixels) {
    return (struct view){gdk_pixbuf_read_pixels(pixels), gdk_pixbuf_get_width(pixels),
                         gdk_pixbuf_get_height(pixels), gdk_pixbuf_get_rowstride(pixels),
                         gdk_pixbuf_get_n_channels(pixels)};
}

static uint32_t plain_color(const struct view *view) {
    uint32_t color;
    bool has_alpha = view->channels == 4;
    if (has_alpha && contrast_with_outline(view, &color))
        return color;
    if (has_alpha && pixel_at(view, 0, 0)[3] < 255)
        return BACKING_LIGHT;
    return continue_plain_border(view, true, &color) ? color : BACKING_LIGHT;
}

/* Many passes of a 1-2-1 kernel approximate a Gaussian blur. Each pass also transposes the picture,
 * so two passes blur both directions. */
static void blur(float from[EXTENSION_SIDE_PX][EXTENSION_SIDE_PX],
                 float to[EXTENSION_SIDE_PX][EXTENSION_SIDE_PX]) {
    for (int y = 0; y < EXTENSION_SIDE_PX; y++)
        for (int x = 0; x < EXTENSION_SIDE_PX; x++)
            to[x][y] = (from[y][MAX_OF(x - 1, 0)] + 2 * from[y][x] +
                        from[y][MIN_OF(x + 1, EXTENSION_SIDE_PX - 1)]) /
                       4;
}

static void soften(GdkPixbuf *small) {
    struct view view = view_of(small);
    for (int channel = 0; channel < 3; channel++) {
        float plane[EXTENSION_SIDE_PX][EXTENSION_SIDE_PX],
            spare[EXTENSION_SIDE_PX][EXTENSION_SIDE_PX];
        for (int y = 0; y < EXTENSION_SIDE_PX; y++)
            for (int x = 0; x < EXTENSION_SIDE_PX; x++)
                plane[y][x] = pixel_at(&view, x, y)[channel];
        for (int pass = 0; pass < EXTENSION_BLUR_PASSES; pass++) {
            blur(plane, spare);
            blur(spare, plane);
        }
        for (int y = 0; y < EXTENSION_SIDE_PX; y++)
            for (int x = 0; x < EXTENSION_SIDE_PX; x++)
                ((uint8_t *)pixel_at(&view, x, y))[channel] =
                    (uint8_t)(plane[y][x] * EXTENSION_SHADE + 0.5F);
    }
}

/* Fills the face with a blurred copy of the picture, enlarged until it covers the face. Both sizes
 * are in the texture's texels. */
static void extend(struct image face, GdkPixbuf *pixels) {
    struct decoded middle = {.pixels = g_object_ref(pixels)};
    texture_crop(&middle, (double)face.width_px / face.height_px);
    g_autoptr(GdkPixbuf) small = gdk_pixbuf_scale_simple(middle.pixels, EXTENSION_SIDE_PX,
                                                         EXTENSION_SIDE_PX, GDK_INTERP_BILINEAR);
    g_autoptr(GdkPixbuf) whole =
        gdk_pixbuf_new_from_data(face.pixels, GDK_COLORSPACE_RGB, TRUE, 8, face.width_px,
                                 face.height_px, face.width_px * 4, NULL, NULL);
    decoded_clear(&middle);
    if (!small)
        return;
    soften(small);
    gdk_pixbuf_composite(small, whole, 0, 0, face.width_px, face.height_px, 0, 0,
                         (double)face.width_px / EXTENSION_SIDE_PX,
                         (double)face.height_px / EXTENSION_SIDE_PX, GDK_INTERP_BILINEAR, 255);
}

void backing_fill(struct image face, GdkPixbuf *pixels, bool may_extend) {
    struct view view = view_of(pixels);
    bool has_bars = view.width < face.width_px || view.height < face.height_px;
    uint32_t color;
    if (!has_bars && view.channels == 3)
        return;
    bool has_border = may_extend && continue_plain_border(&view, false, &color);
    texture_fill(face, has_border ? color : plain_color(&view));
    if (may_extend && has_bars && !has_border)
        extend(face, pixels);
}

uint32_t backing_color(GdkPixbuf *pixels) {
    struct view view = view_of(pixels);
    return plain_color(&view);
}

void backing_flatten(GdkPixbuf *pixels) {
    struct view view = view_of(pixels);
    bool is_opaque = true;
    for (int y = 0; view.channels == 4 && is_opaque && y < view.height; y++)
        for (int x = 0; x < view.width; x++)
            is_opaque &= pixel_at(&view, x, y)[3] == 255;
    if (is_opaque)
        return;
    uint32_t color = plain_color(&view);
    for (int y = 0; y < view.height; y++) {
        uint8_t *pixel = (uint8_t *)pixel_at(&view, 0, y);
        for (int x = 0; x < view.width; x++, pixel += 4) {
            for (int i = 0; i < 3 && pixel[3] < 255; i++)
                pixel[i] = (uint8_t)((pixel[i] * pixel[3] +
                                      (uint8_t)(color >> (16 - 8 * i)) * (255 - pixel[3]) + 127) /
                                     255);
            pixel[3] = 255;
        }
    }
}

/* Unlike brightness(), this does not take a pure red for dark. */
static int lightness(const uint8_t *pixel) {
    return (int)sqrt(
        (54 * pixel[0] * pixel[0] + 183 * pixel[1] * pixel[1] + 19 * pixel[2] * pixel[2]) / 256.0);
}

void backing_find_lost_range(GdkPixbuf *pixels, uint8_t *from, uint8_t *to) {
    struct view view = view_of(pixels);
    int64_t counts[256] = {0},
            all = view.channels == 4 ? trace_outline(&view, lightness, counts) : 0;
    *from = *to = 0;
    for (int behind = 255; behind >= 0; behind--) {
        int64_t lost = 0;
        for (int value = MAX_OF(behind - LOST_WITHIN, 0);
             value <= MIN_OF(behind + LOST_WITHIN, 255); value++)
            lost += counts[value];
        if (lost * 4 > all) {
            *from = (uint8_t)behind;
            *to = MAX_OF(*to, *from);
        }
    }
}

bool backing_lacks_margin(GdkPixbuf *pixels) {
    struct view view = view_of(pixels);
    int margin = MAX_OF(view.width, view.height) / 25 + 1;
    bool has_clear = false, has_solid = false;
    for (int y = 0; view.channels == 4 && y < view.height; y++) {
        for (int x = 0; x < view.width; x++) {
            bool is_near_edge =
                MIN_OF(x, y) < margin || MIN_OF(view.width - x, view.height - y) <= margin;
            has_clear |= is_clear(&view, x, y);
            has_solid |= is_near_edge && !is_clear(&view, x, y);
        }
    }
    return has_clear && has_solid;
}
