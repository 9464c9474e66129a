#include "import/decode.h"

#include <errno.h>
#include <string.h>

#include "import/formats/decoder.h"
#include "import/limits.h"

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

/* The end marker cannot occur inside a scan, but the thumbnail before the first has one too. */
static bool jpeg_has_end(const uint8_t *bytes, size_t size) {
    size_t at = 2;
    while (at + 4 <= size && bytes[at] == 0xff && bytes[at + 1] != 0xda)
        at += 2 + (size_t)(bytes[at + 2] << 8 | bytes[at + 3]);
    return at < size && memmem(bytes + at, size - at, "\xff\xd9", 2);
}

bool decode_has_end(const uint8_t *bytes, size_t size) {
    return find_decoder(bytes, size) == decode_jpeg ? jpeg_has_end(bytes, size)
                                                    : memmem(bytes, size, "IEND", 4) != NULL;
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
    errno = 0;
    return decode(request, out, err);
}

void decoded_clear(struct decoded *decoded) {
    g_clear_object(&decoded->pixels);
    g_bytes_unref(decoded->profile);
    *decoded = (struct decoded){0};
}

bool decode_source(struct result *result, const char *path, struct decode_request wanted,
                   struct decoded *out, struct error *err) {
    *out = (struct decoded){0};
    g_autoptr(GBytes) file = result_read_source(result, path, PICTURE_MAX_BYTES, err);
    if (!file)
        return false;
    wanted.bytes = g_bytes_get_data(file, &wanted.size);
    wanted.path = path;
    wanted.result = result;
    return decode_picture(&wanted, out, err);
}

bool decoded_is_on_its_side(const struct decoded *decoded) {
    return decoded->orientation >= 5;
}

struct size decoded_size(const struct decoded *decoded) {
    int width = gdk_pixbuf_get_width(decoded->pixels),
        height = gdk_pixbuf_get_height(decoded->pixels);
    return decoded_is_on_its_side(decoded) ? (struct size){height, width}
                                           : (struct size){width, height};
}

bool decoded_is_logo(const struct decoded *decoded) {
    GdkPixbuf *pixels = decoded->pixels;
    bool is_logo = decoded->is_drawing;
    for (int y = 0;
         !is_logo && gdk_pixbuf_get_has_alpha(pixels) && y < gdk_pixbuf_get_height(pixels); y++)
        is_logo = decode_row_is_see_through(
            gdk_pixbuf_read_pixels(pixels) + (size_t)y * (size_t)gdk_pixbuf_get_rowstride(pixels),
            gdk_pixbuf_get_width(pixels));
    return is_logo;
}

bool decode_form(const uint8_t *bytes, size_t size, struct picture_form *form, struct error *err) {
    *form = (struct picture_form){.is_logo = find_decoder(bytes, size) == decode_svg};
    if (form->is_logo)
        return true;
    struct decoded decoded;
    bool ok = decode_picture(&(struct decode_request){bytes, size, .form = form}, &decoded, err);
    if (ok && decoded.pixels) {
        struct size upright = decoded_size(&decoded);
        *form =
            (struct picture_form){upright.width_px, upright.height_px, decoded_is_logo(&decoded)};
    } else if (decoded_is_on_its_side(&decoded)) {
        *form = (struct picture_form){form->height_px, form->width_px, form->is_logo};
    }
    decoded_clear(&decoded);
    return ok;
}
