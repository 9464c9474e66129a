#include "picture/packed.h"

#include <png.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "picture/texture.h"

#define JPEG_QUALITY 95

struct writer {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    uint8_t *bytes;
    unsigned long size;
};

static void on_error(j_common_ptr jpeg) {
    longjmp(((struct writer *)jpeg)->escape, 1);
}

static bool compress_guarded(struct writer *writer, const struct pixel_view *view) {
    struct jpeg_compress_struct *jpeg = &writer->jpeg;
    if (setjmp(writer->escape))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_mem_dest(jpeg, &writer->bytes, &writer->size);
    jpeg->image_width = (JDIMENSION)view->width_px;
    jpeg->image_height = (JDIMENSION)view->height_px;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, JPEG_QUALITY, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1; /* all of the colour */
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = (JSAMPROW)view->pixels + (size_t)jpeg->next_scanline * (size_t)view->pitch;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return true;
}

static bool append_jpeg(struct result *result, const struct pixel_view *view) {
    struct writer writer = {0};
    writer.jpeg.err = jpeg_std_error(&writer.errors);
    writer.errors.error_exit = on_error;
    bool ok = compress_guarded(&writer, view);
    if (ok) { /* after an error, libjpeg may have freed the bytes already */
        result_append(result, writer.bytes, writer.size);
        free(writer.bytes);
    }
    jpeg_destroy_compress(&writer.jpeg);
    return ok;
}

static bool append_png(struct result *result, const struct pixel_view *view) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)view->width_px,
                       .height = (png_uint_32)view->height_px,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree void *bytes = g_try_malloc(size);
    bool ok = bytes && png_image_write_to_memory(&image, bytes, &size, 0, view->pixels, 0, NULL);
    if (ok)
        result_append(result, bytes, size);
    return ok;
}

bool picture_pack(struct result *result, const struct flat_file *file) {
    struct picture picture;
    if (!picture_parse(file->body, file->body_bytes, &picture, &(struct error){0}))
        return false;
    result_append(result, file->body, sizeof(struct picture_header));
    struct pixel_view view = {picture.levels, picture.width_px, picture.height_px,
                              4 * picture.width_px, 4};
    bool is_photo = file->packing == PACKING_FOR_PHOTO && !lettering_makes_document(view);
    return (is_photo ? append_jpeg : append_png)(result, &view);
}

bool picture_unpack(struct result *result, const struct flat_file *file) {
    struct picture_header header;
    if (file->body_bytes <= sizeof header)
        return false;
    memcpy(&header, file->body, sizeof header);
    struct decode_request request = {file->body + sizeof header, file->body_bytes - sizeof header,
                                     .enough_px = PICTURE_SIDE_MAX_PX, .is_texture = true};
    struct decoded decoded;
    bool ok = decode_picture(&request, &decoded, &(struct error){0});
    if (ok) {
        struct size size = decoded_size(&decoded);
        struct image level =
            texture_reserve(result, size.width_px, size.height_px, header.level_count > 1);
        texture_composite(level, decoded.pixels);
        *texture_traits(level) = header.traits;
        if (header.level_count > 1)
            texture_finish(level);
    }
    decoded_clear(&decoded);
    return ok;
}
