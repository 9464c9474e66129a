#include "picture/texture.h"

#include <math.h>
#include <string.h>

#include "files/limits.h"
#include "picture/color.h"
#include "picture/resample.h"

int power_of_two_from(int value, int most) {
    int power = 1;
    while (power < value && power < most)
        power *= 2;
    return power;
}

static bool replace_pixels(struct decoded *decoded, GdkPixbuf *pixels, struct error *err) {
    g_object_unref(decoded->pixels);
    decoded->pixels = pixels;
    return pixels || limits_no_memory(err);
}

static struct size as_stored(const struct decoded *decoded, struct size upright) {
    return decoded_is_on_its_side(decoded) ? (struct size){upright.height_px, upright.width_px}
                                           : upright;
}

/* Scaling comes first, as it makes the later steps cheap. */
static bool finish_converting(struct decoded *decoded, GdkPixbuf *scaled, struct error *err) {
    if (!replace_pixels(decoded, scaled, err))
        return false;
    color_to_srgb(decoded->pixels, decoded->profile);

    char orientation[16];
    text_format(orientation, sizeof orientation, "%d", decoded->orientation);
    gdk_pixbuf_remove_option(decoded->pixels, "orientation");
    gdk_pixbuf_set_option(decoded->pixels, "orientation", orientation);
    return replace_pixels(decoded, gdk_pixbuf_apply_embedded_orientation(decoded->pixels), err);
}

bool texture_convert_upright(struct decoded *decoded, struct size size, struct error *err) {
    size = as_stored(decoded, size);
    /* When it shrinks a picture, this filter averages whole areas, weighted by alpha, so the
     * colours of transparent pixels leave no fringe. */
    return finish_converting(decoded,
                             gdk_pixbuf_scale_simple(decoded->pixels, size.width_px, size.height_px,
                                                     GDK_INTERP_BILINEAR),
                             err);
}

bool texture_convert_sharply(struct decoded *decoded, struct size size, struct error *err) {
    return finish_converting(decoded, resample(decoded->pixels, as_stored(decoded, size)), err);
}

void texture_crop(struct decoded *decoded, double aspect) {
    GdkPixbuf *whole = decoded->pixels;
    aspect = decoded_is_on_its_side(decoded) ? 1 / aspect : aspect;
    int width = gdk_pixbuf_get_width(whole), height = gdk_pixbuf_get_height(whole);
    int kept_width = (int)CLAMP_TO(round(height * aspect), 1, width);
    int kept_height = (int)CLAMP_TO(round(width / aspect), 1, height);
    decoded->pixels = gdk_pixbuf_new_subpixbuf(whole, (width - kept_width) / 2,
                                               (height - kept_height) / 2, kept_width, kept_height);
    g_object_unref(whole);
}

enum flat_packing texture_packing(struct size source, struct size texture, bool is_artwork) {
    bool is_to_measure =
        source.width_px == texture.width_px && source.height_px == texture.height_px;
    return is_artwork || is_to_measure ? PACKING_EXACT : PACKING_FOR_PHOTO;
}

struct image texture_reserve(struct result *result, int width_px, int height_px, bool mipmaps) {
    int levels = mipmaps ? picture_full_level_count(width_px, height_px) : 1;
    struct picture_header header = {(uint32_t)width_px, (uint32_t)height_px, (uint32_t)levels,
                                    .traits.aspect = 0};
    uint8_t *bytes =
        result_reserve(result, sizeof header + picture_levels_bytes(width_px, height_px, levels));
    memcpy(bytes, &header, sizeof header);
    return (struct image){width_px, height_px, bytes + sizeof header};
}

void texture_finish(struct image level) {
    while (level.width_px > 1 || level.height_px > 1)
        level = picture_halve(&level, level.pixels +
                                          picture_levels_bytes(level.width_px, level.height_px, 1));
}

struct picture_traits *texture_traits(struct image level) {
    return &((struct picture_header *)(void *)level.pixels - 1)->traits;
}

void texture_measure_brightness(struct image level) {
    enum {
        SAMPLES = 16
    }; /* along each side of a cell */
    for (int cell = 0; cell < BRIGHTNESS_GRID * BRIGHTNESS_GRID; cell++) {
        int row = cell / BRIGHTNESS_GRID, column = cell % BRIGHTNESS_GRID;
        float sum = 0;
        for (int i = 0; i < SAMPLES * SAMPLES; i++) {
            int x = (column * SAMPLES + i % SAMPLES) * level.width_px / (BRIGHTNESS_GRID * SAMPLES);
            int y = (row * SAMPLES + i / SAMPLES) * level.height_px / (BRIGHTNESS_GRID * SAMPLES);
            const uint8_t *pixel = level.pixels + 4 * ((size_t)y * (size_t)level.width_px + x);
            sum += rgb_brightness((struct rgb){pixel[0], pixel[1], pixel[2]});
        }
        texture_traits(level)->brightness[row][column] = (uint8_t)(sum / (SAMPLES * SAMPLES));
    }
}

void texture_fill(struct image level, uint32_t color) {
    const uint8_t pixel[4] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    for (size_t i = 0; i < (size_t)level.width_px * (size_t)level.height_px; i++)
        memcpy(level.pixels + 4 * i, pixel, 4);
}

void texture_composite(struct image level, GdkPixbuf *pixels) {
    size_t width = (size_t)gdk_pixbuf_get_width(pixels);
    size_t height = (size_t)gdk_pixbuf_get_height(pixels);
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(pixels);
    size_t left = ((size_t)level.width_px - width) / 2,
           top = ((size_t)level.height_px - height) / 2;
    int channels = gdk_pixbuf_get_n_channels(pixels);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *in = gdk_pixbuf_read_pixels(pixels) + y * pitch;
        uint8_t *out = level.pixels + 4 * ((y + top) * (size_t)level.width_px + left);
        for (size_t x = 0; x < width; x++, in += channels, out += 4) {
            int alpha = channels == 3 ? 255 : in[3];
            if (alpha == 255) {
                memcpy(out, in, 3);
                out[3] = 255;
                continue;
            }
            for (int i = 0; i < 4; i++)
                out[i] =
                    (uint8_t)(((i < 3 ? in[i] : 255) * alpha + out[i] * (255 - alpha) + 127) / 255);
        }
    }
}
