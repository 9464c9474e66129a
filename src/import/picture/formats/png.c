/* PNG through libpng itself. gdk-pixbuf's loader reports success on a file that lacks rows. */
#include <png.h>
#include <string.h>

#include "files/limits.h"
#include "picture/formats/decoder.h"

#define CORNERS_ACROSS 10 /* a rounded corner goes at least this often into the width */

struct reader {
    const uint8_t *next;
    size_t left;
    struct error *err;
};

static void on_error(png_structp png, png_const_charp message) {
    struct reader *reader = png_get_error_ptr(png);
    decode_damaged(message, reader->err);
    png_longjmp(png, 1);
}

static void on_warning(png_structp, png_const_charp) {
}

static void on_read(png_structp png, png_bytep out, size_t size) {
    struct reader *reader = png_get_io_ptr(png);
    if (size > reader->left) {
        error_set(reader->err, CUT_SHORT);
        png_longjmp(png, 1);
    }
    memcpy(out, reader->next, size);
    reader->next += size;
    reader->left -= size;
}

static void read_metadata(png_structp png, png_infop info, struct decoded *out) {
    png_bytep bytes;
    png_uint_32 size;
    png_charp name;
    if (!out->pixels && png_get_iCCP(png, info, &name, &(int){0}, &bytes, &size))
        out->profile = g_bytes_new(bytes, size);
    if (png_get_eXIf_1(png, info, &size, &bytes))
        out->orientation = decode_exif_orientation(bytes, size);
}

static const png_unknown_chunk *find_chunk(png_structp png, png_infop info, const char *name) {
    png_unknown_chunkp chunks;
    for (int i = png_get_unknown_chunks(png, info, &chunks); i-- > 0;)
        if (memcmp(chunks[i].name, name, 4) == 0)
            return &chunks[i];
    return NULL;
}

/* The chunks take priority in this order: cICP, iCCP, sRGB, and gAMA with cHRM. */
static struct cicp read_cicp(png_structp png, png_infop info, struct decoded *out) {
    const png_unknown_chunk *points = find_chunk(png, info, "cICP");
    struct cicp cicp = cicp_from_code_points(0, 0);
    double gamma, (*xy)[2] = cicp.xy;
    if (points && points->size == 4) {
        g_clear_pointer(&out->profile, g_bytes_unref);
        cicp = cicp_from_code_points(points->data[0], points->data[1]);
    } else if (out->profile) {
        cicp_from_hdr_profile(out->profile, &cicp);
    } else if (!png_get_valid(png, info, PNG_INFO_sRGB) && png_get_gAMA(png, info, &gamma)) {
        cicp_set_gamma(&cicp, 1 / gamma);
        png_get_cHRM(png, info, &xy[3][0], &xy[3][1], &xy[0][0], &xy[0][1], &xy[1][0], &xy[1][1],
                     &xy[2][0], &xy[2][1]);
    }
    if (!out->profile)
        out->profile = cicp_icc_profile(&cicp);
    return cicp;
}

static bool read_info_only(png_structp png, png_infop info, const struct decode_request *request,
                           struct decoded *out, struct error *err) {
    int width = (int)png_get_image_width(png, info);
    decode_report_info(request, width, (int)png_get_image_height(png, info), false);
    if (png_get_channels(png, info) != 4)
        return true;
    if (!decode_allocate(out, true, width, 1, err))
        return false;
    gdk_pixbuf_fill(out->pixels, UINT32_MAX); /* an interlaced file fills only some of it */
    uint8_t *row = gdk_pixbuf_get_pixels(out->pixels);
    png_read_row(png, row, NULL);
    int corner_px = width / CORNERS_ACROSS;
    request->info->is_logo = row_is_see_through(row, width);
    request->info->has_rounded_corners =
        request->info->is_logo &&
        !row_is_see_through(row + (size_t)4 * (size_t)corner_px, width - 2 * corner_px);
    g_clear_object(&out->pixels);
    return true;
}

static bool read_picture(png_structp png, png_infop info, const struct decode_request *request,
                         struct decoded *out, struct error *err) {
#ifdef PNG_IGNORE_ADLER32 /* each chunk has a CRC as well; newer builds of libpng lack the choice  \
                           */
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
#endif
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "cICP\0acTL", 2);
    png_read_info(png, info);
    if (!limits_allow_picture(png_get_image_width(png, info), png_get_image_height(png, info), 0,
                              err))
        return false;
    if (find_chunk(png, info, "acTL"))
        decode_remark_on_animation(request);
    read_metadata(png, info, out);
    struct cicp cicp = read_cicp(png, info, out);
    bool is_deep = cicp.transfer != TRANSFER_SRGB && !request->is_texture && !request->info;
    png_set_expand(png);
    if (is_deep)
        png_set_expand_16(png);
    else
        png_set_scale_16(png);
    if (is_deep && G_BYTE_ORDER == G_LITTLE_ENDIAN)
        png_set_swap(png);
    png_set_gray_to_rgb(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (request->info)
        return read_info_only(png, info, request, out, err);

    struct deep_image image = {NULL,
                               (int)png_get_image_width(png, info),
                               (int)png_get_image_height(png, info),
                               (int)png_get_rowbytes(png, info),
                               png_get_channels(png, info),
                               16};
    if (!limits_allow_picture(image.width_px, image.height_px, image.channels * (1 + is_deep),
                              err) ||
        !decode_allocate_rows(out, &image, err))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)image.height_px; y++)
            png_read_row(png, image.samples + y * (size_t)image.pitch, NULL);
    png_read_end(png, info);
    read_metadata(png, info, out); /* EXIF may come last */
    if (is_deep)
        decode_finish_deep(out, &cicp, image);
    return true;
}

static bool read_guarded(png_structp png, png_infop info, const struct decode_request *request,
                         struct decoded *out, struct error *err) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_picture(png, info, request, out, err);
}

bool decode_png(const struct decode_request *request, struct decoded *out, struct error *err) {
    if (request->size > 16 && memcmp(request->bytes + 12, "CgBI", 4) == 0)
        return decode_unsupported("PNG", "Apple's variant for use inside apps", err);
    struct reader reader = {request->bytes, request->size, err};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &reader, on_read);
    bool ok =
        info ? read_guarded(png, info, request, out, err) : error_set(err, "libpng does not start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
