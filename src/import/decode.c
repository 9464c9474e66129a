#include "import/decode.h"

#include <libexif/exif-data.h>
#include <string.h>

bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err) {
    out->pixels = gdk_pixbuf_new(GDK_COLORSPACE_RGB, alpha, 8, width_px, height_px);
    return out->pixels || error_set(err, "it is past this board's memory limit; save it smaller");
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

static bool starts_with(const struct decode_request *request, const char *magic, size_t length) {
    return request->size >= length && memcmp(request->bytes, magic, length) == 0;
}

bool decode_picture(const struct decode_request *request, struct decoded *out, struct error *err) {
    *out = (struct decoded){0};
    if (starts_with(request, "\xff\xd8\xff", 3))
        return decode_jpeg(request, out, err);
    if (starts_with(request, "\x89PNG\r\n\x1a\n", 8))
        return decode_png(request, out, err);
    return error_set(err, "this is not a picture that kmspin reads; save it as PNG or JPEG");
}

void decoded_clear(struct decoded *decoded) {
    g_clear_object(&decoded->pixels);
    g_bytes_unref(decoded->profile);
    *decoded = (struct decoded){0};
}
