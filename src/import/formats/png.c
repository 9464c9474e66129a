/* PNG through libpng itself. gdk-pixbuf's loader reports success on a file that lacks rows. */
#include <png.h>
#include <string.h>

#include "import/formats/decoder.h"
#include "import/limits.h"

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

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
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
    if (png_get_iCCP(png, info, &name, &(int){0}, &bytes, &size))
        out->profile = g_bytes_new(bytes, size);
    if (png_get_eXIf_1(png, info, &size, &bytes))
        out->orientation = decode_exif_orientation(bytes, size);
}

static bool read_form(png_structp png, png_infop info, const struct decode_request *request,
                      struct decoded *out, struct error *err) {
    int width = (int)png_get_image_width(png, info);
    bool is_see_through = png_get_channels(png, info) == 4;
    if (is_see_through) {
        if (!decode_allocate(out, true, width, 1, err))
            return false;
        gdk_pixbuf_fill(out->pixels, UINT32_MAX); /* an interlaced file fills only some of it */
        png_read_row(png, gdk_pixbuf_get_pixels(out->pixels), NULL);
        is_see_through = decode_row_is_see_through(gdk_pixbuf_read_pixels(out->pixels), width);
        g_clear_object(&out->pixels);
    }
    read_metadata(png, info, out);
    return decode_tell_form(request, width, (int)png_get_image_height(png, info), is_see_through);
}

static bool read_picture(png_structp png, png_infop info, const struct decode_request *request,
                         struct decoded *out, struct error *err) {
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* each chunk has a CRC as well */
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (request->form)
        return read_form(png, info, request, out, err);

    int width = (int)png_get_image_width(png, info), height = (int)png_get_image_height(png, info);
    int channels = png_get_channels(png, info);
    if (!limits_allow_picture(width, height, channels, err) ||
        !decode_allocate(out, channels == 4, width, height, err))
        return false;
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(out->pixels);
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)height; y++)
            png_read_row(png, gdk_pixbuf_get_pixels(out->pixels) + y * pitch, NULL);
    png_read_end(png, info);
    read_metadata(png, info, out);
    return true;
}

static bool read_guarded(png_structp png, png_infop info, const struct decode_request *request,
                         struct decoded *out, struct error *err) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_picture(png, info, request, out, err);
}

bool decode_png(const struct decode_request *request, struct decoded *out, struct error *err) {
    struct reader reader = {request->bytes, request->size, err};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &reader, on_read);
    bool ok =
        info ? read_guarded(png, info, request, out, err) : error_set(err, "libpng does not start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
