#include "import/formats/decoder.h"

#include <libexif/exif-data.h>
#include <string.h>

#include "import/limits.h"

bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err) {
    out->pixels = gdk_pixbuf_new(GDK_COLORSPACE_RGB, alpha, 8, width_px, height_px);
    return out->pixels || limits_no_memory(err);
}

int decode_exif_orientation(const uint8_t *data, size_t size) {
    static const uint8_t label[] = {'E', 'x', 'i', 'f', 0, 0};
    g_autoptr(GByteArray) block = g_byte_array_new();
    if (size < sizeof label || memcmp(data, label, sizeof label) != 0)
        g_byte_array_append(block, label, sizeof label);
    g_byte_array_append(block, data, (guint)size);

    ExifData *exif = exif_data_new_from_data(block->data, block->len);
    ExifEntry *entry =
        exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                          ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                          : 0;
    exif_data_unref(exif);
    return orientation <= 8 ? orientation : 0;
}

bool decode_damaged(const char *detail, struct error *err) {
    return limits_damaged(detail, "copy or save it again", err);
}

bool decode_tell_form(const struct decode_request *request, int width_px, int height_px,
                      bool is_logo) {
    *request->form = (struct picture_form){width_px, height_px, is_logo};
    return true;
}

bool decode_row_is_see_through(const uint8_t *rgba, int width_px) {
    for (size_t x = 0; x < (size_t)width_px; x++)
        if (rgba[4 * x + 3] < 128)
            return true;
    return false;
}

void decode_unpremultiply(GdkPixbuf *pixels) {
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(pixels);
    int width = gdk_pixbuf_get_has_alpha(pixels) ? gdk_pixbuf_get_width(pixels) : 0;
    for (size_t y = 0; y < (size_t)gdk_pixbuf_get_height(pixels); y++) {
        uint8_t *pixel = gdk_pixbuf_get_pixels(pixels) + y * pitch;
        for (int x = 0; x < width; x++, pixel += 4)
            for (int i = 0; i < 3 && pixel[3] > 0 && pixel[3] < 255; i++)
                pixel[i] = (uint8_t)MIN_OF((pixel[i] * 255 + pixel[3] / 2) / pixel[3], 255);
    }
}

void decode_from_cairo(uint8_t *pixels, size_t count) {
    for (; count > 0; count--, pixels += 4) {
        uint32_t word;
        memcpy(&word, pixels, sizeof word);
        word = GUINT32_TO_BE(word << 8 | word >> 24);
        memcpy(pixels, &word, sizeof word);
    }
}
