#include "picture/decode.h"

#include <errno.h>
#include <string.h>

#include "base/path.h"
#include "content/file_kinds.h"
#include "files/limits.h"
#include "files/module.h"
#include "picture/formats/decoder.h"
#include "picture/formats/signatures.h"
#include "picture/pages.h"

static bool tiff_in_module(const struct decode_request *request, struct decoded *out,
                           struct error *err) {
    return MODULE_CALL("tiff", decode_tiff, err, request, out);
}

static bool svg_in_module(const struct decode_request *request, struct decoded *out,
                          struct error *err) {
    return MODULE_CALL("svg", decode_svg, err, request, out);
}

static bool pdf_in_module(const struct decode_request *request, struct decoded *out,
                          struct error *err) {
    return MODULE_CALL("pdf", decode_pdf, err, request, out);
}

static decode_fn *find_decoder(const char *path, const uint8_t *head, size_t size) {
#define MAGIC(offset, text) offset, text, sizeof(text) - 1
    static const struct {
        size_t offset;
        const char *magic;
        size_t length;
        decode_fn *decode;
    } signatures[] = {
        {MAGIC(0, "\xff\xd8\xff"), decode_jpeg}, {MAGIC(0, "\x89PNG\r\n\x1a\n"), decode_png},
        {MAGIC(8, "WEBPVP8"), decode_webp},      {MAGIC(0, "GIF8"), decode_gif},
        {MAGIC(0, "II*\0"), tiff_in_module},     {MAGIC(0, "MM\0*"), tiff_in_module},
        {MAGIC(0, "II+\0"), tiff_in_module},     {MAGIC(0, "MM\0+"), tiff_in_module},
        {MAGIC(4, "ftyphe"), decode_heif},       {MAGIC(4, "ftypavi"), decode_heif},
        {MAGIC(4, "ftypmif"), decode_heif},      {MAGIC(4, "ftypmsf"), decode_heif},
        {MAGIC(0, "\xff\x0a"), decode_jxl},      {MAGIC(4, "JXL \r\n"), decode_jxl},
    };
    size = MIN_OF(size, DECODE_HEAD_BYTES);
    const struct file_kind *named = path ? file_kind_named(path) : NULL;
    for (int i = 0; i < COUNT_OF(signatures); i++)
        if (size >= signatures[i].offset + signatures[i].length &&
            memcmp(head + signatures[i].offset, signatures[i].magic, signatures[i].length) == 0)
            return signatures[i].decode == tiff_in_module && named == &file_kind_camera_raw
                       ? NULL
                       : signatures[i].decode;
    if (size > 18 && memcmp(head, "BM", 2) == 0 && memcmp(head + 15, "\0\0\0", 3) == 0)
        return decode_bmp;
    if (pdf_recognises(head, size) && memcmp(head, "PK", 2) != 0)
        return pdf_in_module;
    if (named)
        return NULL;
    bool is_zipped_svg = size > 2 && memcmp(head, "\x1f\x8b", 2) == 0 && path &&
                         path_has_extension(path, ".svgz .svg");
    return is_zipped_svg || svg_recognises(head, size) ? svg_in_module
           : tga_recognises(head, size)                ? decode_tga
                                                       : NULL;
}

bool decode_recognises(const char *path, const uint8_t *head, size_t size, struct error *err) {
    return find_decoder(path, head, size) ||
           file_kind_refuse(path, head, MIN_OF(size, DECODE_HEAD_BYTES), err);
}

/* The end marker cannot occur inside a scan, but an embedded thumbnail has its own end marker, so
 * the search starts at the first scan. */
static bool jpeg_has_end(const uint8_t *bytes, size_t size) {
    size_t at = 2;
    while (at + 4 <= size && bytes[at] == 0xff && bytes[at + 1] != 0xda)
        at += 2 + (size_t)(bytes[at + 2] << 8 | bytes[at + 3]);
    return at < size && memmem(bytes + at, size - at, "\xff\xd9", 2);
}

bool decode_has_end(const uint8_t *bytes, size_t size) {
    return find_decoder(NULL, bytes, size) == decode_jpeg ? jpeg_has_end(bytes, size)
                                                          : memmem(bytes, size, "IEND", 4) != NULL;
}

bool decode_looks_whole(const uint8_t *bytes, size_t size) {
    decode_fn *decode = find_decoder(NULL, bytes, size);
    if (decode == decode_jpeg)
        return memcmp(bytes + size - 2, "\xff\xd9", 2) == 0;
    return decode != decode_png || memcmp(bytes + size - 8, "IEND", 4) == 0;
}

bool decode_picture(const struct decode_request *request, struct decoded *out, struct error *err) {
    *out = (struct decoded){0};
    const char *path = request->depth == 0 ? request->path : NULL;
    if (!decode_recognises(path, request->bytes, request->size, err))
        return false;
    struct decode_request own = *request;
    own.decode_inner = decode_picture;
    errno = 0;
    if (!find_decoder(path, request->bytes, request->size)(&own, out, err))
        return false;
    struct picture_info *info = request->info;
    if (info && out->pixels) {
        struct size upright = decoded_size(out);
        *info = (struct picture_info){upright.width_px, upright.height_px,
                                      .is_logo = decoded_is_logo(out)};
    } else if (info && decoded_is_on_its_side(out)) {
        int width_px = info->height_px;
        info->height_px = info->width_px;
        info->width_px = width_px;
    }
    return true;
}

/* A failed import discards its notes. The first note may explain why nothing is visible, so it
 * becomes the error. */
static bool refuse_as_invisible(const struct result *result, const char *path, struct error *err) {
    struct problems notes = {0};
    problems_add_packed(&notes, result->notes->str);
    if (notes.count > 0 && strcmp(notes.all[0].about.path, path) == 0)
        error_set(err, "nothing is visible: %s", notes.all[0].message);
    else
        error_set(err, "nothing is visible, as it is wholly transparent; export it again");
    problems_clear(&notes);
    return false;
}

bool decode_source(struct result *result, const char *path, struct decode_request wanted,
                   struct decoded *out, struct error *err) {
    *out = (struct decoded){0};
    g_autofree char *file_path = pages_split(path, &wanted.page);
    g_autoptr(GBytes) file = result_read_source(result, file_path, PICTURE_MAX_BYTES, err);
    if (!file)
        return false;
    wanted.bytes = g_bytes_get_data(file, &wanted.size);
    wanted.path = file_path;
    wanted.result = result;
    return decode_picture(&wanted, out, err) &&
           (!decoded_is_invisible(out) || refuse_as_invisible(result, file_path, err));
}

bool decode_info(struct decode_request request, struct picture_info *info, struct error *err) {
    *info = (struct picture_info){0};
    request.info = info;
    request.enough_px = 4096; /* gives a drawing's aspect ratio to four digits */
    struct decoded decoded;
    bool ok = decode_picture(&request, &decoded, err);
    decoded_clear(&decoded);
    return ok;
}
