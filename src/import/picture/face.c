#include "picture/face.h"

#include <math.h>

#include "picture/backing.h"
#include "picture/lettering.h"
#include "picture/pages.h"
#include "picture/texture.h"

/* Below this, resampling to a power of two would visibly move a small picture's features. */
#define RESAMPLED_SIDE_MIN_PX 256
#define LOGO_SHARE 0.84 /* the share of the face that a logo with no margin covers */

/* The texture's sides are powers of two, whatever the face's shape, so its texels need not be
 * square. The texture is no larger than the picture can fill. */
static struct size texture_size(struct size picture, const struct face_options *options) {
    double aspect = (double)options->aspect / ASPECT_ONE;
    double width = fmax(picture.width_px, picture.height_px * aspect);
    struct size size = {power_of_two_from((int)lround(width), options->width_px),
                        power_of_two_from((int)lround(width / aspect), options->height_px)};
    if (size.width_px == picture.width_px && size.height_px == picture.height_px)
        return size;
    return (struct size){MAX_OF(size.width_px, RESAMPLED_SIDE_MIN_PX),
                         MAX_OF(size.height_px, RESAMPLED_SIDE_MIN_PX)};
}

/* How much of the texture the picture covers. */
static struct size covered_size(const struct decoded *decoded, struct size texture,
                                const struct face_options *options) {
    struct size picture = decoded_size(decoded);
    double wider = (double)picture.width_px / picture.height_px * ASPECT_ONE / options->aspect;
    bool is_logo = decoded_is_logo(decoded);
    if (options->fit != FIT_CONTAIN ||
        (!options->has_plain_bars && !is_logo && is_same_shape(wider, 1)))
        return texture;
    double share =
        !options->has_plain_bars && backing_lacks_margin(decoded->pixels) ? LOGO_SHARE : 1;
    return (struct size){(int)fmax(round(texture.width_px * share * fmin(wider, 1)), 1),
                         (int)fmax(round(texture.height_px * share / fmax(wider, 1)), 1)};
}

static bool make_face(struct result *result, struct decoded *decoded,
                      const struct face_options *options, bool is_shaped, struct error *err) {
    if (options->fit == FIT_COVER)
        texture_crop(decoded, (double)options->aspect / ASPECT_ONE);
    struct size texture = texture_size(decoded_size(decoded), options);
    bool is_logo = decoded_is_logo(decoded), may_extend = !options->has_plain_bars && !is_logo;
    result->packing = texture_packing(decoded_size(decoded), texture, is_logo);
    if (!texture_convert_upright(decoded, covered_size(decoded, texture, options), err))
        return false;

    struct image face = texture_reserve(result, texture.width_px, texture.height_px, true);
    backing_fill(face, decoded->pixels, may_extend);
    texture_composite(face, decoded->pixels);
    texture_finish(face);
    texture_traits(face)->aspect = is_shaped ? (uint32_t)options->aspect : 0;
    return true;
}

bool face_import(struct result *result, const char *path, struct face_options options,
                 bool is_shaped, struct error *err) {
    /* A texture's size is rounded up anyway, so slightly fewer pixels are enough. That lets a
     * phone's photo decode at half size. */
    int longer_px = MAX_OF(options.width_px, options.height_px);
    struct decode_request wanted = {.enough_px = longer_px * 7 / 8,
                                    .on_shorter_side = options.fit != FIT_CONTAIN};
    struct decoded decoded;
    bool ok = decode_source(result, path, wanted, &decoded, err);
    if (ok && options.fit == FIT_COVER && !options.has_plain_bars &&
        (pages_is_page(path) || lettering_makes_document(decoded_view(&decoded))))
        options.fit = FIT_CONTAIN;
    ok = ok && make_face(result, &decoded, &options, is_shaped, err);
    decoded_clear(&decoded);
    return ok;
}

bool import_face(struct result *result, const struct import_request *request, struct error *err) {
    return face_import(result, request->subject, request->face, false, err);
}
