#include "import/face.h"

#include <math.h>

#include "flat/picture.h"
#include "import/backing.h"
#include "import/limits.h"
#include "import/texture.h"

/* Below this, resampling to a power of two would visibly move a small picture's features. */
#define RESAMPLED_SIDE_MIN_PX 256

static void crop_to_square(struct decoded *decoded) {
    GdkPixbuf *whole = decoded->pixels;
    int width = gdk_pixbuf_get_width(whole), height = gdk_pixbuf_get_height(whole);
    int side = MIN_OF(width, height);
    decoded->pixels =
        gdk_pixbuf_new_subpixbuf(whole, (width - side) / 2, (height - side) / 2, side, side);
    g_object_unref(whole);
}

static int face_side_px(int width_px, int height_px, int max_side_px) {
    int longer = MAX_OF(width_px, height_px);
    int side = power_of_two_from(longer, max_side_px);
    bool needs_no_resampling = width_px == side && height_px == side;
    return needs_no_resampling ? side : MAX_OF(side, RESAMPLED_SIDE_MIN_PX);
}

static void lay_on_face(GdkPixbuf *pixels, struct image face) {
    uint32_t color = backing_color(pixels);
    const uint8_t backing[4] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    size_t side = (size_t)face.width_px;
    for (size_t i = 0; i < side * side; i++)
        memcpy(face.pixels + 4 * i, backing, 4);

    size_t width = (size_t)gdk_pixbuf_get_width(pixels);
    size_t height = (size_t)gdk_pixbuf_get_height(pixels);
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(pixels);
    int channels = gdk_pixbuf_get_n_channels(pixels);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *in = gdk_pixbuf_read_pixels(pixels) + y * pitch;
        uint8_t *out = face.pixels + 4 * ((y + (side - height) / 2) * side + (side - width) / 2);
        for (size_t x = 0; x < width; x++, in += channels, out += 4) {
            if (channels == 3)
                memcpy(out, in, 3);
            else
                for (int i = 0; i < 3; i++)
                    out[i] = (uint8_t)((in[i] * in[3] + backing[i] * (255 - in[3]) + 127) / 255);
        }
    }
}

static bool make_face(struct result *result, struct decoded *decoded, enum fit fit, int max_side_px,
                      struct error *err) {
    if (fit == FIT_COVER)
        crop_to_square(decoded);
    int width = gdk_pixbuf_get_width(decoded->pixels);
    int height = gdk_pixbuf_get_height(decoded->pixels);
    int side = face_side_px(width, height, max_side_px);
    double scale = (double)side / MAX_OF(width, height);
    width = fit == FIT_CONTAIN ? (int)fmax(round(width * scale), 1) : side;
    height = fit == FIT_CONTAIN ? (int)fmax(round(height * scale), 1) : side;
    if (!texture_develop(decoded, width, height, err))
        return false;

    struct image face = texture_reserve(result, side, side, true);
    lay_on_face(decoded->pixels, face);
    texture_finish(face);
    return true;
}

bool import_face(struct result *result, const struct import_request *request, struct error *err) {
    const char *path = request->subject;
    enum fit fit = (enum fit)request->options.fit;
    int max_side_px = request->options.side_px;
    GBytes *file = result_read_source(result, path, PICTURE_MAX_BYTES, err);
    if (!file)
        return false;
    struct decode_request wanted = {.bytes = g_bytes_get_data(file, NULL),
                                    .size = g_bytes_get_size(file),
                                    .enough_px = max_side_px,
                                    .path = path,
                                    .result = result,
                                    .on_shorter_side = fit != FIT_CONTAIN};
    struct decoded decoded;
    bool ok = decode_picture(&wanted, &decoded, err);
    g_bytes_unref(file);
    ok = ok && make_face(result, &decoded, fit, max_side_px, err);
    decoded_clear(&decoded);
    return ok;
}
