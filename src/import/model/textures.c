#include "import/model/textures.h"

#include <math.h>

#include "import/limits.h"
#include "import/texture.h"

/* An opaque material shows the colours under transparent pixels too, which scaling would lose. */
static void ignore_alpha(GdkPixbuf *pixels) {
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(pixels);
    int width = gdk_pixbuf_get_has_alpha(pixels) ? gdk_pixbuf_get_width(pixels) : 0;
    for (size_t y = 0; y < (size_t)gdk_pixbuf_get_height(pixels); y++)
        for (int x = 0; x < width; x++)
            gdk_pixbuf_get_pixels(pixels)[y * pitch + 4 * (size_t)x + 3] = 255;
}

static void copy_premultiplied(GdkPixbuf *pixels, struct image image) {
    int channels = gdk_pixbuf_get_n_channels(pixels);
    uint8_t *out = image.pixels;
    for (size_t y = 0; y < (size_t)image.height_px; y++) {
        const uint8_t *in =
            gdk_pixbuf_read_pixels(pixels) + y * (size_t)gdk_pixbuf_get_rowstride(pixels);
        for (int x = 0; x < image.width_px; x++, in += channels, out += 4) {
            out[3] = channels == 4 ? in[3] : 255;
            for (int i = 0; i < 3; i++)
                out[i] = (uint8_t)((in[i] * out[3] + 127) / 255);
        }
    }
}

/* Texture coordinates refer to the pixels as they are stored, so EXIF and profiles do not apply. */
static bool make_texture(const struct draft_image *image, int side_px, struct result *result,
                         struct error *err) {
    struct decode_request request = {g_bytes_get_data(image->bytes, NULL),
                                     g_bytes_get_size(image->bytes), .enough_px = side_px,
                                     .on_shorter_side = true};
    struct decoded decoded;
    bool ok = decode_picture(&request, &decoded, err);
    if (ok) {
        decoded.orientation = 0;
        g_clear_pointer(&decoded.profile, g_bytes_unref);
        if (!image->keeps_alpha)
            ignore_alpha(decoded.pixels);
        ok = texture_develop(
            &decoded, power_of_two_from(gdk_pixbuf_get_width(decoded.pixels), side_px),
            power_of_two_from(gdk_pixbuf_get_height(decoded.pixels), side_px), err);
    }
    /* What is held already counts too, or the next allocation would end the whole import. */
    ok = ok &&
         limits_allow_memory(
             (int64_t)result->size + 2 * (int64_t)gdk_pixbuf_get_byte_length(decoded.pixels), err);
    if (ok) {
        int width = gdk_pixbuf_get_width(decoded.pixels),
            height = gdk_pixbuf_get_height(decoded.pixels);
        uint32_t length = (uint32_t)(sizeof(struct picture_header) +
                                     picture_levels_bytes(width, height,
                                                          picture_full_level_count(width, height)));
        result_append(result, &length, sizeof length);
        struct image level = texture_reserve(result, width, height, true);
        copy_premultiplied(decoded.pixels, level);
        texture_finish(level);
    }
    decoded_clear(&decoded);
    return ok;
}

uint32_t textures_make(const struct draft *draft, const struct import_request *request,
                       int *texture_of_image) {
    struct result *result = draft->files.result;
    uint32_t count = 0;
    for (guint i = 0; i < draft->images->len; i++) {
        /* Each gets an even share of what is left, so small ones leave room for large ones. */
        double share_bytes =
            (double)(request->options.texture_mb * MEGABYTE - (int64_t)result->size) /
            (draft->images->len - i);
        int side_px = request->options.width_px;
        while (side_px > 16 && (double)side_px * side_px * 16 / 3 > share_bytes)
            side_px /= 2;

        const struct draft_image *image = &g_array_index(draft->images, struct draft_image, i);
        struct error err;
        bool made = image->bytes && make_texture(image, side_px, result, &err);
        if (image->bytes && !made) {
            result_go_without(result, &err);
            result_note(result, "%s: a surface is plain for want of its texture \"%.200s\": %s",
                        draft->files.model_path, image->name, err.text);
        }
        texture_of_image[i] = made ? (int)count++ : -1;
    }
    return count;
}
