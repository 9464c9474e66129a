/* HEIC and AVIF. libheif applies the file's own rotation, so its EXIF copy of that is ignored. */
#include <libheif/heif.h>

#include "import/color.h"
#include "import/formats/decoder.h"
#include "import/limits.h"

static bool succeeded(struct heif_error result, struct error *err) {
    if (result.code == heif_error_Memory_allocation_error)
        return limits_no_memory(err);
    return result.code == heif_error_Ok || decode_damaged(result.message, err);
}

static bool read_colors(const struct heif_image_handle *handle, struct decoded *out,
                        struct error *err) {
    size_t size = heif_image_handle_get_raw_color_profile_size(handle);
    struct heif_color_profile_nclx *coded = NULL;
    if (size > 0) {
        out->profile = g_bytes_new_take(g_malloc0(size), size);
        heif_image_handle_get_raw_color_profile(handle,
                                                (void *)g_bytes_get_data(out->profile, NULL));
        return true;
    }
    if (heif_image_handle_get_nclx_color_profile(handle, &coded).code != heif_error_Ok)
        return true;
    bool is_hdr =
        coded->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
        coded->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG;
    if (coded->color_primaries > heif_color_primaries_unspecified)
        out->profile = color_profile_from_primaries(
            (double[4][2]){{coded->color_primary_red_x, coded->color_primary_red_y},
                           {coded->color_primary_green_x, coded->color_primary_green_y},
                           {coded->color_primary_blue_x, coded->color_primary_blue_y},
                           {coded->color_primary_white_x, coded->color_primary_white_y}});
    heif_nclx_color_profile_free(coded);
    return !is_hdr || error_set(err, "this is an HDR picture; export it as an ordinary JPEG");
}

static void release_image(guchar *pixels, void *image) {
    (void)pixels;
    heif_image_release(image);
}

static bool read_pixels(const struct heif_image_handle *handle, struct decoded *out,
                        struct error *err) {
    bool alpha = heif_image_handle_has_alpha_channel(handle);
    struct heif_image *image = NULL;
    if (!limits_allow_picture(heif_image_handle_get_width(handle),
                              heif_image_handle_get_height(handle), 10, err) ||
        !succeeded(heif_decode_image(
                       handle, &image, heif_colorspace_RGB,
                       alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB, NULL),
                   err))
        return false;
    int pitch;
    const uint8_t *pixels = heif_image_get_plane_readonly(image, heif_channel_interleaved, &pitch);
    out->pixels = gdk_pixbuf_new_from_data(
        pixels, GDK_COLORSPACE_RGB, alpha, 8, heif_image_get_width(image, heif_channel_interleaved),
        heif_image_get_height(image, heif_channel_interleaved), pitch, release_image, image);
    if (out->pixels && heif_image_handle_is_premultiplied_alpha(handle))
        decode_unpremultiply(out->pixels);
    return out->pixels || decode_damaged("no picture in it", err);
}

bool decode_heif(const struct decode_request *request, struct decoded *out, struct error *err) {
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    bool ok = succeeded(heif_context_read_from_memory_without_copy(context, request->bytes,
                                                                   request->size, NULL),
                        err) &&
              succeeded(heif_context_get_primary_image_handle(context, &handle), err) &&
              read_colors(handle, out, err) &&
              (request->form ? decode_tell_form(request, heif_image_handle_get_width(handle),
                                                heif_image_handle_get_height(handle),
                                                heif_image_handle_has_alpha_channel(handle))
                             : read_pixels(handle, out, err));
    if (handle)
        heif_image_handle_release(handle);
    heif_context_free(context);
    return ok;
}
