#include "picture/formats/decoder.h"

#include <libexif/exif-data.h>
#include <string.h>

#include "files/limits.h"

int decode_shrink_factor(const struct decode_request *request, int width_px, int height_px) {
    int side_px =
        request->on_shorter_side ? MIN_OF(width_px, height_px) : MAX_OF(width_px, height_px);
    int shrink = 1;
    while (shrink < 8 && side_px / (2 * shrink) >= request->enough_px)
        shrink *= 2;
    return shrink;
}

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

bool decode_report_info(const struct decode_request *request, int width_px, int height_px,
                        bool is_logo) {
    *request->info = (struct picture_info){width_px, height_px, .is_logo = is_logo};
    return true;
}

bool decode_unsupported(const char *format, const char *detail, struct error *err) {
    return error_set(err,
                     "this is a kind of %s that kmspin does not read (%.200s); save it as an "
                     "ordinary PNG or JPEG",
                     format, detail);
}

void decode_remark_on_animation(const struct decode_request *request) {
    if (request->is_animated)
        *request->is_animated = true;
    if (request->result)
        result_remark(request->result, "only the first frame of its animation is shown");
}

static void free_rows(guchar *rows, void *) {
    g_free(rows);
}

bool decode_allocate_rows(struct decoded *out, struct deep_image *image, struct error *err) {
    image->samples = g_try_malloc_n((size_t)image->height_px, (size_t)image->pitch);
    if (!image->samples)
        return limits_no_memory(err);
    out->pixels =
        gdk_pixbuf_new_from_data(image->samples, GDK_COLORSPACE_RGB, image->channels == 4, 8,
                                 image->width_px, image->height_px, image->pitch, free_rows, NULL);
    return true;
}

void decode_finish_deep(struct decoded *out, const struct cicp *cicp, struct deep_image image) {
    g_clear_pointer(&out->profile, g_bytes_unref);
    cicp_to_srgb(cicp, image);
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
