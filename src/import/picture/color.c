#include "picture/color.h"

#include <lcms2.h>

struct cmyk_converter {
    cmsHTRANSFORM transform; /* NULL without a profile */
    bool inverted;
};

/* Returns NULL unless the profile describes the input's colour space. */
static cmsHTRANSFORM to_srgb(GBytes *bytes, cmsUInt32Number input, cmsUInt32Number output) {
    cmsHPROFILE profile = bytes ? cmsOpenProfileFromMem(g_bytes_get_data(bytes, NULL),
                                                        (cmsUInt32Number)g_bytes_get_size(bytes))
                                : NULL;
    if (!profile)
        return NULL;
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(profile, input, srgb, output, INTENT_PERCEPTUAL, 0);
    cmsCloseProfile(srgb);
    cmsCloseProfile(profile);
    return transform;
}

void color_to_srgb(GdkPixbuf *pixels, GBytes *profile) {
    bool alpha = gdk_pixbuf_get_has_alpha(pixels);
    cmsUInt32Number layout = alpha ? TYPE_RGBA_8 : TYPE_RGB_8;
    cmsHTRANSFORM transform = to_srgb(profile, layout, layout);
    /* A grey picture arrives as RGB: read its first channel and skip the rest. */
    if (!transform)
        transform = to_srgb(profile, TYPE_GRAY_8 | EXTRA_SH(alpha ? 3 : 2), layout);
    if (!transform)
        return;
    uint8_t *row = gdk_pixbuf_get_pixels(pixels);
    for (int y = 0; y < gdk_pixbuf_get_height(pixels); y++, row += gdk_pixbuf_get_rowstride(pixels))
        cmsDoTransform(transform, row, row, (cmsUInt32Number)gdk_pixbuf_get_width(pixels));
    cmsDeleteTransform(transform);
}

GBytes *color_profile_from_primaries(double xy[4][2]) {
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsToneCurve *curve = cmsReadTag(srgb, cmsSigRedTRCTag);
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){xy[3][0], xy[3][1], 1},
                                              &(cmsCIExyYTRIPLE){{xy[0][0], xy[0][1], 1},
                                                                 {xy[1][0], xy[1][1], 1},
                                                                 {xy[2][0], xy[2][1], 1}},
                                              (cmsToneCurve *[]){curve, curve, curve});
    uint8_t bytes[4096];
    cmsUInt32Number size = sizeof bytes;
    bool ok = profile && cmsSaveProfileToMem(profile, bytes, &size);
    if (profile)
        cmsCloseProfile(profile);
    cmsCloseProfile(srgb);
    return ok ? g_bytes_new(bytes, size) : NULL;
}

struct cmyk_converter *cmyk_converter_create(GBytes *profile, bool inverted) {
    struct cmyk_converter *converter = g_new0(struct cmyk_converter, 1);
    converter->transform = to_srgb(profile, inverted ? TYPE_CMYK_8_REV : TYPE_CMYK_8, TYPE_RGB_8);
    converter->inverted = inverted;
    return converter;
}

void cmyk_converter_apply(const struct cmyk_converter *converter, const uint8_t *cmyk, uint8_t *rgb,
                          int count) {
    if (converter->transform) {
        cmsDoTransform(converter->transform, cmyk, rgb, (cmsUInt32Number)count);
        return;
    }
    int flip = converter->inverted ? 0 : 255;
    for (; count > 0; count--, cmyk += 4, rgb += 3)
        for (int i = 0; i < 3; i++)
            rgb[i] = (uint8_t)(((cmyk[i] ^ flip) * (cmyk[3] ^ flip) + 127) / 255);
}

void cmyk_converter_destroy(struct cmyk_converter *converter) {
    if (converter && converter->transform)
        cmsDeleteTransform(converter->transform);
    g_free(converter);
}
