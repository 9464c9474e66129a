/* JPEG through libjpeg itself. gdk-pixbuf's loader reports success on a half-copied or corrupt
 * file, and converts CMYK to RGB without its profile. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "files/limits.h"
#include "picture/color.h"
#include "picture/formats/decoder.h"

struct reader {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    struct cmyk_converter *cmyk;
    bool has_run_out; /* the input has ended, which is harmless after the last row */
    struct error *err;
};

static void on_error(j_common_ptr jpeg) {
    struct reader *reader = (struct reader *)jpeg;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    int code = jpeg->err->msg_code;
    if (reader->has_run_out)
        error_set(reader->err, CUT_SHORT);
    else if (code == JERR_OUT_OF_MEMORY)
        limits_no_memory(reader->err);
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED ||
             code == JERR_IMAGE_TOO_BIG || code == JERR_CONVERSION_NOTIMPL ||
             code == JERR_FRACT_SAMPLE_NOTIMPL || code == JERR_NOT_COMPILED)
        decode_unsupported("JPEG", message, reader->err);
    else
        decode_damaged(message, reader->err);
    longjmp(reader->escape, 1);
}

/* After these warnings libjpeg makes up the missing pixels, so they count as errors. Other
 * warnings, such as stray bytes between markers, are common in good files. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    ((struct reader *)jpeg)->has_run_out |= code == JWRN_JPEG_EOF;
    if (level < 0 &&
        (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

static void read_metadata(struct jpeg_decompress_struct *jpeg, struct decoded *out) {
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == JPEG_APP0 + 1 && marker->data_length > 6 && !out->orientation &&
            memcmp(marker->data, "Exif", 5) == 0)
            out->orientation = decode_exif_orientation(marker->data, marker->data_length);
    JOCTET *profile;
    unsigned size;
    if (jpeg_read_icc_profile(jpeg, &profile, &size))
        out->profile = g_bytes_new_with_free_func(profile, size, free, profile);
}

/* Decoding at a half, a quarter or an eighth skips most of the work and the memory. */
static bool choose_scale(struct jpeg_decompress_struct *jpeg, const struct decode_request *request,
                         struct error *err) {
    unsigned width = jpeg->image_width, height = jpeg->image_height;
    unsigned shrink = (unsigned)decode_shrink_factor(request, (int)width, (int)height);
    jpeg->scale_num = 1;
    jpeg->scale_denom = shrink;

    /* A progressive file keeps every coefficient until its last scan. */
    double bytes_per_pixel = 3.0 / (shrink * shrink);
    for (int i = 0; jpeg_has_multiple_scans(jpeg) && i < jpeg->num_components; i++)
        bytes_per_pixel += 2.0 * jpeg->comp_info[i].h_samp_factor *
                           jpeg->comp_info[i].v_samp_factor /
                           (jpeg->max_h_samp_factor * jpeg->max_v_samp_factor);
    return limits_allow_picture(width, height, bytes_per_pixel, err);
}

/* Call this once all rows have been read. Samsung's panoramas have no end marker, so a file without
 * the marker counts as complete if its rows came from real data. They must not come from the zeros
 * that pad an unfinished copy, or from only the first few scans. */
static bool is_whole(struct reader *reader, const struct decode_request *request) {
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    if (jpeg_has_multiple_scans(jpeg) && !reader->has_run_out)
        return true;
    const uint8_t *end = request->bytes + request->size;
    const uint8_t *next = reader->has_run_out ? end : jpeg->src->next_input_byte;
    if (!reader->has_run_out &&
        (jpeg->unread_marker || memmem(next, MIN_OF((size_t)(end - next), 16), "\xff\xd9", 2)))
        return true;
    if (jpeg->arith_code || memcmp(end - 4, "\0\0\0", 4) == 0)
        return !reader->has_run_out && memmem(next, (size_t)(end - next), "\xff\xd9", 2);
    for (int i = 0; jpeg->progressive_mode && i < jpeg->num_components * DCTSIZE2; i++)
        if (jpeg->coef_bits[i / DCTSIZE2][i % DCTSIZE2] != 0)
            return false;
    return jpeg->progressive_mode || !jpeg_has_multiple_scans(jpeg) ||
           jpeg->input_scan_number >= jpeg->num_components;
}

static bool read_picture(struct reader *reader, const struct decode_request *request,
                         struct decoded *out) {
    struct jpeg_decompress_struct *jpeg = &reader->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, request->bytes, (unsigned long)request->size);
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(jpeg, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    if (reader->has_run_out)
        return error_set(reader->err, CUT_SHORT);
    read_metadata(jpeg, out);
    if (request->info)
        return decode_report_info(request, (int)jpeg->image_width, (int)jpeg->image_height, false);
    if (!choose_scale(jpeg, request, reader->err))
        return false;

    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_RGB;
    if (jpeg->out_color_space == JCS_CMYK) {
        reader->cmyk = cmyk_converter_create(out->profile, jpeg->saw_Adobe_marker);
        g_clear_pointer(&out->profile, g_bytes_unref);
    }
    jpeg_start_decompress(jpeg);
    int width = (int)jpeg->output_width;
    if (!decode_allocate(out, false, width, (int)jpeg->output_height, reader->err))
        return false;

    JSAMPARRAY cmyk = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4U * width, 1);
    uint8_t *row = gdk_pixbuf_get_pixels(out->pixels);
    for (; jpeg->output_scanline < jpeg->output_height;
         row += gdk_pixbuf_get_rowstride(out->pixels)) {
        jpeg_read_scanlines(jpeg, reader->cmyk ? cmyk : &row, 1);
        if (reader->cmyk)
            cmyk_converter_apply(reader->cmyk, cmyk[0], row, width);
    }
    return is_whole(reader, request) || error_set(reader->err, CUT_SHORT);
}

static bool read_guarded(struct reader *reader, const struct decode_request *request,
                         struct decoded *out) {
    if (setjmp(reader->escape))
        return false;
    return read_picture(reader, request, out);
}

bool decode_jpeg(const struct decode_request *request, struct decoded *out, struct error *err) {
    struct reader reader = {.err = err};
    reader.jpeg.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    bool ok = read_guarded(&reader, request, out);
    cmyk_converter_destroy(reader.cmyk);
    jpeg_destroy_decompress(&reader.jpeg);
    return ok;
}
