#include "import/texture.h"

#include <string.h>

#include "flat/picture.h"
#include "import/color.h"
#include "import/limits.h"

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

bool texture_develop(struct decoded *decoded, int width_px, int height_px, struct error *err) {
    /* When it shrinks, this filter averages whole areas, weighted by alpha, so the colours that
     * hide in transparent pixels leave no fringe. Shrinking first makes the rest cheap. */
    if (!replace_pixels(
            decoded,
            gdk_pixbuf_scale_simple(decoded->pixels, width_px, height_px, GDK_INTERP_BILINEAR),
            err))
        return false;
    color_to_srgb(decoded->pixels, decoded->profile);

    char orientation[16];
    text_format(orientation, sizeof orientation, "%d", decoded->orientation);
    gdk_pixbuf_remove_option(decoded->pixels, "orientation");
    gdk_pixbuf_set_option(decoded->pixels, "orientation", orientation);
    return replace_pixels(decoded, gdk_pixbuf_apply_embedded_orientation(decoded->pixels), err);
}

struct image texture_reserve(struct result *result, int width_px, int height_px, bool mipmaps) {
    int levels = mipmaps ? picture_full_level_count(width_px, height_px) : 1;
    struct picture_header header = {(uint32_t)width_px, (uint32_t)height_px, (uint32_t)levels, 0,
                                    0};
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

void texture_set_used(struct image level, int width_px, int height_px) {
    struct picture_header *header = (struct picture_header *)(void *)level.pixels - 1;
    header->used_width_px = (uint16_t)width_px;
    header->used_height_px = (uint16_t)height_px;
}
