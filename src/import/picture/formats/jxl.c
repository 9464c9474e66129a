/* JPEG XL. libjxl turns the picture upright itself. */
#include <jxl/decode.h>
#include <jxl/version.h>

#include "files/limits.h"
#include "files/optional.h"
#include "picture/formats/decoder.h"

#define WORKING_BYTES_PER_PIXEL 20

/* Before 1.0, each release has a library and a package of its own. */
#if JPEGXL_MAJOR_VERSION == 0
#define RELEASE "0." G_STRINGIFY(JPEGXL_MINOR_VERSION)
#else
#define RELEASE G_STRINGIFY(JPEGXL_MAJOR_VERSION)
#endif
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
#define OF_THE_PIXELS NULL, JXL_COLOR_PROFILE_TARGET_DATA
#else
#define OF_THE_PIXELS JXL_COLOR_PROFILE_TARGET_DATA
#endif

/* clang-format off */
#define FUNCTIONS(each) \
    each(JxlDecoderCreate) \
    each(JxlDecoderSubscribeEvents) \
    each(JxlDecoderSetInput) \
    each(JxlDecoderProcessInput) \
    each(JxlDecoderGetBasicInfo) \
    each(JxlDecoderGetExtraChannelInfo) \
    each(JxlDecoderGetColorAsEncodedProfile) \
    each(JxlDecoderGetICCProfileSize) \
    each(JxlDecoderGetColorAsICCProfile) \
    each(JxlDecoderSetImageOutBuffer) \
    each(JxlDecoderDestroy)
/* clang-format on */

static struct { FUNCTIONS(DYNAMIC_FIELD) } library;

static bool advance_to(JxlDecoder *decoder, JxlDecoderStatus wanted, struct error *err) {
    JxlDecoderStatus status = library.JxlDecoderProcessInput(decoder);
    if (status == JXL_DEC_NEED_MORE_INPUT)
        return error_set(err, CUT_SHORT);
    return status == wanted || decode_damaged("bad JPEG XL data", err);
}

/* JPEG XL uses the code points of H.273 for its primaries and transfer curves. */
static struct cicp read_colors(JxlDecoder *decoder, struct decoded *out) {
    JxlColorEncoding encoding;
    struct cicp cicp = cicp_from_code_points(0, 0);
    if (library.JxlDecoderGetColorAsEncodedProfile(decoder, OF_THE_PIXELS, &encoding) ==
        JXL_DEC_SUCCESS) {
        cicp = cicp_from_code_points(0, (int)encoding.transfer_function);
        const double *const xy[] = {encoding.primaries_red_xy, encoding.primaries_green_xy,
                                    encoding.primaries_blue_xy, encoding.white_point_xy};
        for (int i = 0; i < 8 && encoding.color_space == JXL_COLOR_SPACE_RGB; i++)
            cicp.xy[i / 2][i % 2] = xy[i / 2][i % 2];
        if (cicp.transfer != TRANSFER_SRGB)
            return cicp;
    }
    size_t size = 0;
    library.JxlDecoderGetICCProfileSize(decoder, OF_THE_PIXELS, &size);
    uint8_t *profile = g_malloc0(size);
    library.JxlDecoderGetColorAsICCProfile(decoder, OF_THE_PIXELS, profile, size);
    out->profile = g_bytes_new_take(profile, size);
    cicp_from_hdr_profile(out->profile, &cicp);
    return cicp;
}

static bool check_channels(JxlDecoder *decoder, const JxlBasicInfo *info, struct error *err) {
    JxlExtraChannelInfo channel;
    for (size_t i = 0; i < info->num_extra_channels; i++)
        if (library.JxlDecoderGetExtraChannelInfo(decoder, i, &channel) == JXL_DEC_SUCCESS &&
            channel.type == JXL_CHANNEL_BLACK)
            return decode_unsupported("JPEG XL", "CMYK", err);
    return true;
}

static bool read_pixels(JxlDecoder *decoder, const JxlBasicInfo *info, struct decoded *out,
                        struct error *err) {
    struct cicp cicp = read_colors(decoder, out);
    bool is_deep = cicp.transfer != TRANSFER_SRGB;
    int channels = info->alpha_bits ? 4 : 3, pixel_bytes = channels * (is_deep ? 2 : 1);
    if (!limits_allow_picture(info->xsize, info->ysize, WORKING_BYTES_PER_PIXEL + pixel_bytes, err))
        return false;
    struct deep_image image = {
        NULL, (int)info->xsize, (int)info->ysize, (int)info->xsize * pixel_bytes, channels, 16};
    JxlPixelFormat format = {(uint32_t)channels, is_deep ? JXL_TYPE_UINT16 : JXL_TYPE_UINT8,
                             JXL_NATIVE_ENDIAN, 0};
    if (!decode_allocate_rows(out, &image, err) ||
        !advance_to(decoder, JXL_DEC_NEED_IMAGE_OUT_BUFFER, err))
        return false;
    library.JxlDecoderSetImageOutBuffer(decoder, &format, image.samples,
                                        (size_t)image.pitch * info->ysize);
    if (!advance_to(decoder, JXL_DEC_FULL_IMAGE, err))
        return false;
    if (is_deep)
        decode_finish_deep(out, &cicp, image);
    if (info->alpha_premultiplied)
        decode_unpremultiply(out->pixels);
    return true;
}

static bool read_picture(JxlDecoder *decoder, const struct decode_request *request,
                         struct decoded *out, struct error *err) {
    library.JxlDecoderSubscribeEvents(decoder, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING |
                                                   JXL_DEC_FULL_IMAGE);
    library.JxlDecoderSetInput(decoder, request->bytes, request->size);
    JxlBasicInfo info;
    if (!advance_to(decoder, JXL_DEC_BASIC_INFO, err))
        return false;
    library.JxlDecoderGetBasicInfo(decoder, &info);
    if (request->info)
        return decode_report_info(request, (int)info.xsize, (int)info.ysize, info.alpha_bits);
    if (info.have_animation)
        decode_remark_on_animation(request);
    return check_channels(decoder, &info, err) &&
           advance_to(decoder, JXL_DEC_COLOR_ENCODING, err) &&
           read_pixels(decoder, &info, out, err);
}

bool decode_jxl(const struct decode_request *request, struct decoded *out, struct error *err) {
    static const char *const names[] = {FUNCTIONS(DYNAMIC_NAME) NULL};
    static const struct optional_library libjxl = {"libjxl.so." RELEASE, "JPEG XL",
                                                   "libjxl" RELEASE, names};
    if (!optional_load(&libjxl, &library, err))
        return false;
    JxlDecoder *decoder = library.JxlDecoderCreate(NULL);
    bool ok = decoder ? read_picture(decoder, request, out, err) : limits_no_memory(err);
    library.JxlDecoderDestroy(decoder);
    return ok;
}
