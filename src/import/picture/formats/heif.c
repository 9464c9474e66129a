/* HEIC and AVIF. libheif applies the file's own rotation, so the copy of the rotation in its EXIF
 * data is ignored. */
#include <errno.h>
#include <libheif/heif.h>
#include <string.h>

#include "files/limits.h"
#include "files/optional.h"
#include "picture/formats/decoder.h"
#include "picture/formats/heif_boxes.h"

/* clang-format off */
#define FUNCTIONS(each) \
    each(heif_context_alloc) \
    each(heif_context_free) \
    each(heif_context_get_primary_image_handle) \
    each(heif_context_read_from_memory_without_copy) \
    each(heif_decode_image) \
    each(heif_get_version) \
    each(heif_get_version_number) \
    each(heif_image_get_bits_per_pixel_range) \
    each(heif_image_get_height) \
    each(heif_image_get_plane) \
    each(heif_image_get_width) \
    each(heif_image_handle_get_height) \
    each(heif_image_handle_get_luma_bits_per_pixel) \
    each(heif_image_handle_get_nclx_color_profile) \
    each(heif_image_handle_get_raw_color_profile) \
    each(heif_image_handle_get_raw_color_profile_size) \
    each(heif_image_handle_get_width) \
    each(heif_image_handle_has_alpha_channel) \
    each(heif_image_handle_is_premultiplied_alpha) \
    each(heif_image_handle_release) \
    each(heif_image_release) \
    each(heif_nclx_color_profile_free)
/* clang-format on */

static struct { FUNCTIONS(DYNAMIC_FIELD) } library;

static bool has_brand(const struct decode_request *request, const char *brand) {
    return memmem(request->bytes, MIN_OF(request->size, 40), brand, 4);
}

static bool refuse_as_too_new(const char *detail, struct error *err) {
    return error_set(err,
                     "the installed decoder, libheif %s, is too old for it (%.100s); upgrade the "
                     "package libheif1, or export the picture as JPEG",
                     library.heif_get_version(), detail);
}

static bool succeeded(struct heif_error result, const struct decode_request *request,
                      struct error *err) {
    if (result.code == heif_error_Ok)
        return true;
    if (result.subcode == heif_suberror_Security_limit_exceeded)
        return error_set(err,
                         "it is over a limit of the decoder, libheif (%.200s); save a smaller copy",
                         result.message);
    if (result.code == heif_error_Memory_allocation_error)
        return limits_no_memory(err);
    bool is_av1 = has_brand(request, "avif") || has_brand(request, "avis");
    if (result.code == heif_error_Plugin_loading_error ||
        result.subcode == heif_suberror_Unsupported_codec)
        return error_set(err, "the decoder for %s is not installed; install the package %s",
                         is_av1 ? "AVIF" : "HEIC",
                         is_av1 ? "libheif-plugin-dav1d" : "libheif-plugin-libde265");
    if (result.code == heif_error_Unsupported_feature ||
        result.code == heif_error_Unsupported_filetype || has_brand(request, "mif3") ||
        (has_brand(request, "msf1") && !has_brand(request, "mif1")))
        return refuse_as_too_new(result.message, err);
    return decode_damaged(result.message, err);
}

static struct cicp cicp_from_nclx(struct heif_color_profile_nclx *points) {
    struct cicp cicp = cicp_from_code_points(points ? (int)points->color_primaries : 0,
                                             points ? (int)points->transfer_characteristics : 0);
    if (points)
        library.heif_nclx_color_profile_free(points);
    return cicp;
}

static struct cicp read_colors(const struct heif_image_handle *handle, struct decoded *out) {
    struct heif_color_profile_nclx *points = NULL;
    library.heif_image_handle_get_nclx_color_profile(handle, &points);
    size_t size = library.heif_image_handle_get_raw_color_profile_size(handle);
    struct cicp cicp = cicp_from_nclx(points);
    if (size > 0 && cicp.transfer < TRANSFER_PQ) {
        uint8_t *profile = g_malloc0(size);
        library.heif_image_handle_get_raw_color_profile(handle, profile);
        out->profile = g_bytes_new_take(profile, size);
        cicp = cicp_from_code_points(0, 0);
        cicp_from_hdr_profile(out->profile, &cicp);
    }
    return cicp;
}

static void release_image(guchar *, void *image) {
    library.heif_image_release(image);
}

static enum heif_chroma layout_for(bool has_alpha, bool is_deep) {
    if (!is_deep)
        return has_alpha ? heif_chroma_interleaved_RGBA : heif_chroma_interleaved_RGB;
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN)
        return has_alpha ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RRGGBB_LE;
    return has_alpha ? heif_chroma_interleaved_RRGGBBAA_BE : heif_chroma_interleaved_RRGGBB_BE;
}

/* Widens 8-bit samples to 16 bits, for the few 8-bit files whose transfer curve is not sRGB's. */
static bool deepen(struct decoded *out, struct deep_image *image, struct error *err) {
    g_autoptr(GdkPixbuf) shallow = g_steal_pointer(&out->pixels);
    size_t count = (size_t)image->width_px * (size_t)image->channels, pitch = (size_t)image->pitch;
    image->pitch = 2 * (int)count;
    if (!decode_allocate_rows(out, image, err))
        return false;
    for (size_t y = 0; y < (size_t)image->height_px; y++) {
        const uint8_t *in = gdk_pixbuf_read_pixels(shallow) + y * pitch;
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)(void *)image->samples)[y * count + i] = in[i];
    }
    return true;
}

static bool read_pixels(const struct heif_image_handle *handle,
                        const struct decode_request *request, struct decoded *out,
                        struct error *err) {
    struct cicp cicp = read_colors(handle, out);
    bool has_alpha = library.heif_image_handle_has_alpha_channel(handle);
    bool needs_depth = cicp.transfer != TRANSFER_SRGB && !request->is_texture;
    bool is_deep = needs_depth && library.heif_image_handle_get_luma_bits_per_pixel(handle) > 8;
    struct heif_image *decoded = NULL;
    if (!limits_allow_picture(library.heif_image_handle_get_width(handle),
                              library.heif_image_handle_get_height(handle), needs_depth ? 20 : 10,
                              err) ||
        !succeeded(library.heif_decode_image(handle, &decoded, heif_colorspace_RGB,
                                             layout_for(has_alpha, is_deep), NULL),
                   request, err))
        return false;
    const enum heif_channel all = heif_channel_interleaved;
    struct deep_image image = {
        .width_px = library.heif_image_get_width(decoded, all),
        .height_px = library.heif_image_get_height(decoded, all),
        .channels = has_alpha ? 4 : 3,
        .bits = is_deep ? library.heif_image_get_bits_per_pixel_range(decoded, all) : 8};
    image.samples = library.heif_image_get_plane(decoded, all, &image.pitch);
    if (!image.samples || image.bits < 8 || image.bits > 16) {
        library.heif_image_release(decoded);
        return decode_damaged("no picture in it", err);
    }
    out->pixels =
        gdk_pixbuf_new_from_data(image.samples, GDK_COLORSPACE_RGB, has_alpha, 8, image.width_px,
                                 image.height_px, image.pitch, release_image, decoded);
    if (needs_depth && !is_deep && !deepen(out, &image, err))
        return false;
    if (needs_depth)
        decode_finish_deep(out, &cicp, image);
    else if (!out->profile)
        out->profile = cicp_icc_profile(&cicp);
    if (library.heif_image_handle_is_premultiplied_alpha(handle))
        decode_unpremultiply(out->pixels);
    return true;
}

static bool read_primary(struct heif_context *context, const struct decode_request *request,
                         struct decoded *out, struct error *err) {
    struct heif_image_handle *handle = NULL;
    if (!succeeded(library.heif_context_get_primary_image_handle(context, &handle), request, err))
        return false;
    bool ok = request->info
                  ? decode_report_info(request, library.heif_image_handle_get_width(handle),
                                       library.heif_image_handle_get_height(handle),
                                       library.heif_image_handle_has_alpha_channel(handle))
                  : read_pixels(handle, request, out, err);
    library.heif_image_handle_release(handle);
    if (has_brand(request, "msf1") || has_brand(request, "avis"))
        decode_remark_on_animation(request);
    return ok;
}

bool decode_heif(const struct decode_request *request, struct decoded *out, struct error *err) {
    static const char *const names[] = {FUNCTIONS(DYNAMIC_NAME) NULL};
    static const struct optional_library libheif = {"libheif.so.1", "HEIC and AVIF", "libheif1",
                                                    names};
    if (!optional_load(&libheif, &library, err))
        return false;
    if (heif_boxes_are_cut_short(request->bytes, request->size))
        return error_set(err, CUT_SHORT); /* libheif may leave the missing tiles black */
    struct heif_context *context = library.heif_context_alloc();
    struct heif_error result = library.heif_context_read_from_memory_without_copy(
        context, request->bytes, request->size, NULL);
    g_autoptr(GBytes) plainer = result.code == heif_error_Invalid_input &&
                                        library.heif_get_version_number() < 0x01120000 /* 1.18 */
                                    ? heif_boxes_unshare(request->bytes, request->size)
                                    : NULL;
    if (plainer && !heif_boxes_name_alpha(request->bytes, request->size)) {
        library.heif_context_free(context);
        context = library.heif_context_alloc();
        errno = 0;
        result = library.heif_context_read_from_memory_without_copy(
            context, g_bytes_get_data(plainer, NULL), request->size, NULL);
    }
    bool ok = plainer && result.code == heif_error_Invalid_input
                  ? refuse_as_too_new("the layout of iOS 18", err)
                  : succeeded(result, request, err) && read_primary(context, request, out, err);
    library.heif_context_free(context);
    return ok;
}
