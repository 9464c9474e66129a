#include "import/decode.h"

#include <libexif/exif-data.h>
#include <string.h>

bool decode_allocate(struct decoded *out, bool alpha, int width_px, int height_px,
                     struct error *err) {
    out->pixels = gdk_pixbuf_new(GDK_COLORSPACE_RGB, alpha, 8, width_px, height_px);
    return out->pixels || error_set(err, NO_MEMORY);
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
    return error_set(err, "the file is damaged (%s); copy or save it again", detail);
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

typedef bool decoder(const struct decode_request *request, struct decoded *out, struct error *err);

static decoder *find_decoder(const uint8_t *head, size_t size) {
#define MAGIC(offset, text) offset, text, sizeof(text) - 1
    static const struct {
        size_t offset;
        const char *magic;
        size_t length;
        decoder *decode;
    } signatures[] = {
        {MAGIC(0, "\xff\xd8\xff"), decode_jpeg}, {MAGIC(0, "\x89PNG\r\n\x1a\n"), decode_png},
        {MAGIC(8, "WEBPVP8"), decode_webp},      {MAGIC(0, "GIF8"), decode_gif},
        {MAGIC(0, "II*\0"), decode_tiff},        {MAGIC(0, "MM\0*"), decode_tiff},
        {MAGIC(4, "ftyphe"), decode_heif},       {MAGIC(4, "ftypavi"), decode_heif},
        {MAGIC(4, "ftypmif"), decode_heif},      {MAGIC(4, "ftypmsf"), decode_heif},
    };
    size = MIN_OF(size, DECODE_HEAD_BYTES);
    for (int i = 0; i < COUNT_OF(signatures); i++)
        if (size >= signatures[i].offset + signatures[i].length &&
            memcmp(head + signatures[i].offset, signatures[i].magic, signatures[i].length) == 0)
            return signatures[i].decode;
    if (size > 18 && memcmp(head, "BM", 2) == 0 && memcmp(head + 15, "\0\0\0", 3) == 0)
        return decode_bmp;
    bool is_svg = memmem(head, size, "<svg", 4) || memmem(head, size, "DOCTYPE svg", 11);
    return is_svg && !memmem(head, size, "<html", 5) ? decode_svg : NULL;
}

bool decode_recognises(const uint8_t *head, size_t size) {
    return find_decoder(head, size) != NULL;
}

bool decode_looks_whole(const uint8_t *bytes, size_t size) {
    decoder *decode = find_decoder(bytes, size);
    if (decode == decode_jpeg)
        return memcmp(bytes + size - 2, "\xff\xd9", 2) == 0;
    return decode != decode_png || memcmp(bytes + size - 8, "IEND", 4) == 0;
}

bool decode_picture(const struct decode_request *request, struct decoded *out, struct error *err) {
    *out = (struct decoded){0};
    decoder *decode = find_decoder(request->bytes, request->size);
    if (!decode)
        return error_set(err, "this is not a picture that kmspin reads; save it as PNG or JPEG");
    return decode(request, out, err);
}

void decoded_clear(struct decoded *decoded) {
    g_clear_object(&decoded->pixels);
    g_bytes_unref(decoded->profile);
    *decoded = (struct decoded){0};
}
