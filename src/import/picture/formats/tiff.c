/* TIFF and BigTIFF through libtiff itself. gdk-pixbuf's loader converts CMYK to RGB without its
 * profile, and mistakes a camera raw file's thumbnail for its picture. */
#include <stdio.h>
#include <string.h>
#include <tiffio.h>

#include "content/file_kinds.h"
#include "files/limits.h"
#include "picture/color.h"
#include "picture/formats/decoder.h"

struct source {
    const struct decode_request *request;
    uint64_t position;
};

static char first_error[200];

static PRINTF_LIKE(2, 0) void on_error(const char *, const char *format, va_list args) {
    if (!first_error[0])
        g_vsnprintf(first_error, sizeof first_error, format, args);
}

static tmsize_t on_read(thandle_t handle, void *out, tmsize_t size) {
    struct source *source = handle;
    uint64_t start = MIN_OF(source->position, source->request->size);
    size_t count = (size_t)MIN_OF((uint64_t)size, source->request->size - start);
    memcpy(out, source->request->bytes + start, count);
    source->position += count;
    return (tmsize_t)count;
}

static toff_t on_size(thandle_t handle) {
    return ((struct source *)handle)->request->size;
}

static toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
    struct source *source = handle;
    offset += whence == SEEK_CUR ? source->position : whence == SEEK_END ? on_size(handle) : 0;
    source->position = offset;
    return offset;
}

static int on_close(thandle_t) {
    return 0;
}

static int on_map(thandle_t handle, void **base, toff_t *size) {
    *base = (void *)((struct source *)handle)->request->bytes;
    *size = on_size(handle);
    return 1;
}

static uint16_t short_field(TIFF *tiff, uint32_t tag) {
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static uint32_t long_field(TIFF *tiff, uint32_t tag) {
    uint32_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

static bool is_camera_raw(TIFF *tiff, const struct decode_request *request) {
    void *list;
    uint16_t count;
    return (request->size > 10 && memcmp(request->bytes + 8, "CR\2", 3) == 0) ||
           TIFFGetField(tiff, TIFFTAG_DNGVERSION, &list) ||
           short_field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_CFA ||
           (long_field(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE &&
            TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &list));
}

/* A strip is treated as a tile that is as wide as the picture. */
struct tiles {
    TIFF *tiff;
    size_t width, height, sample_bytes, samples; /* samples is per pixel, in one plane */
    uint8_t *bytes;
};

static bool read_cmyk_tile(const struct tiles *tiles, size_t left, size_t top, uint16_t plane,
                           struct deep_image image) {
    TIFF *tiff = tiles->tiff;
    if ((TIFFIsTiled(tiff)
             ? TIFFReadTile(tiff, tiles->bytes, (uint32_t)left, (uint32_t)top, 0, plane)
             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, plane),
                                    tiles->bytes, -1)) < 0)
        return false;
    size_t high_byte = G_BYTE_ORDER == G_LITTLE_ENDIAN ? tiles->sample_bytes - 1 : 0;
    for (size_t y = 0; y < MIN_OF(tiles->height, (size_t)image.height_px - top); y++) {
        uint8_t *out = image.samples + (top + y) * (size_t)image.pitch + 4 * left + plane;
        for (size_t x = 0; x < MIN_OF(tiles->width, (size_t)image.width_px - left); x++)
            for (size_t ink = 0; ink < MIN_OF(tiles->samples, 4); ink++)
                out[4 * x + ink] = tiles->bytes[((y * tiles->width + x) * tiles->samples + ink) *
                                                    tiles->sample_bytes +
                                                high_byte];
    }
    return true;
}

static bool read_cmyk(TIFF *tiff, struct deep_image image, struct decoded *out) {
    bool is_tiled = TIFFIsTiled(tiff);
    bool is_planar = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    uint32_t rows = long_field(tiff, is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
    struct tiles tiles = {tiff,
                          is_tiled ? long_field(tiff, TIFFTAG_TILEWIDTH) : (size_t)image.width_px,
                          MIN_OF(rows, (size_t)image.height_px),
                          short_field(tiff, TIFFTAG_BITSPERSAMPLE) / 8U,
                          is_planar ? 1 : short_field(tiff, TIFFTAG_SAMPLESPERPIXEL),
                          g_malloc0((size_t)(is_tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff)))};
    bool ok = tiles.bytes && tiles.width && tiles.height;
    for (int plane = 0; plane < (is_planar ? 4 : 1); plane++)
        for (size_t top = 0; ok && top < (size_t)image.height_px; top += tiles.height)
            for (size_t left = 0; ok && left < (size_t)image.width_px; left += tiles.width)
                ok = read_cmyk_tile(&tiles, left, top, (uint16_t)plane, image);
    g_free(tiles.bytes);

    struct cmyk_converter *converter = cmyk_converter_create(out->profile, false);
    g_clear_pointer(&out->profile, g_bytes_unref);
    g_autofree uint8_t *cmyk = g_malloc((size_t)image.pitch);
    for (size_t y = 0; ok && y < (size_t)image.height_px; y++) {
        uint8_t *row = image.samples + y * (size_t)image.pitch;
        cmyk_converter_apply(converter, memcpy(cmyk, row, (size_t)image.pitch), row,
                             image.width_px);
    }
    cmyk_converter_destroy(converter);
    return ok;
}

static bool read_colors(TIFF *tiff, struct deep_image image, struct decoded *out) {
    uint32_t *words = (uint32_t *)(void *)image.samples;
    /* Asking for the file's own orientation leaves the rows as they are stored. */
    if (!TIFFReadRGBAImageOriented(tiff, (uint32_t)image.width_px, (uint32_t)image.height_px, words,
                                   out->orientation, true))
        return false;
    for (size_t y = 0; y < (size_t)image.height_px; y++) {
        uint8_t *pixel = image.samples + y * (size_t)image.pitch;
        for (int x = 0; x < image.width_px; x++, pixel += image.channels) {
            uint32_t word = GUINT32_TO_LE(*words++);
            memcpy(pixel, &word,
                   sizeof word); /* with no alpha, the next pixel overlaps this word */
        }
    }
    decode_unpremultiply(out->pixels);
    return true;
}

static bool read_pixels(TIFF *tiff, uint32_t width, uint32_t height, struct decoded *out,
                        struct error *err) {
    uint16_t bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);
    bool is_cmyk = short_field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_SEPARATED &&
                   short_field(tiff, TIFFTAG_SAMPLESPERPIXEL) >= 4 && (bits == 8 || bits == 16) &&
                   short_field(tiff, TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_UINT;
    char why[1024];
    if (!TIFFIsCODECConfigured(short_field(tiff, TIFFTAG_COMPRESSION)))
        return decode_unsupported("TIFF", "its compression", err);
    if (!is_cmyk && !TIFFRGBAImageOK(tiff, why))
        return decode_unsupported("TIFF", why, err);
    double tile_bytes = (double)(TIFFIsTiled(tiff) ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff));
    if (!limits_allow_picture(width, height, 4 + MIN_OF(tile_bytes, 1e12) / width / height, err))
        return false;
    uint16_t samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL);
    bool is_opaque = is_cmyk || samples == 1 || samples == 3;
    struct deep_image image = {NULL, (int)width, (int)height, 4 * (int)width, is_opaque ? 3 : 4, 8};
    if (!decode_allocate_rows(out, &image, err))
        return false;
    uint32_t size;
    void *profile;
    if (TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &size, &profile))
        out->profile = g_bytes_new(profile, size);
    bool ok = is_cmyk ? read_cmyk(tiff, image, out) : read_colors(tiff, image, out);
    return ok || decode_damaged(first_error, err);
}

static bool read_picture(TIFF *tiff, const struct decode_request *request, struct decoded *out,
                         struct error *err) {
    if (is_camera_raw(tiff, request))
        return error_set(err, "%s", file_kind_camera_raw.advice);
    uint32_t width = long_field(tiff, TIFFTAG_IMAGEWIDTH),
             height = long_field(tiff, TIFFTAG_IMAGELENGTH);
    if (!width || !height)
        return decode_damaged("no picture in it", err);
    out->orientation = short_field(tiff, TIFFTAG_ORIENTATION);
    if (request->info && (double)width * height > LOGO_MAX_PIXELS)
        return limits_allow_picture(width, height, 0, err) &&
               decode_report_info(request, (int)width, (int)height, false);
    if (!read_pixels(tiff, width, height, out, err))
        return false;
    if (request->result && TIFFReadDirectory(tiff) &&
        !(long_field(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
        result_remark(request->result,
                      "only its first page is shown; export it as PDF to show every page");
    return true;
}

bool decode_tiff(const struct decode_request *request, struct decoded *out, struct error *err) {
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(NULL);
    first_error[0] = '\0';
    struct source source = {request, 0};
    TIFF *tiff = TIFFClientOpen("it", "r", &source, on_read, on_read, on_seek, on_close, on_size,
                                on_map, NULL);
    if (!tiff)
        return decode_damaged(first_error, err);
    bool ok = read_picture(tiff, request, out, err);
    TIFFClose(tiff);
    return ok;
}
