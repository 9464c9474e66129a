#include "picture/brand.h"

#include <math.h>

#include "flat/picture.h"
#include "picture/backing.h"
#include "picture/plate.h"
#include "picture/texture.h"

#define PLATE_PADDING 0.12 /* of the logo's shorter side */
#define PLATE_OPACITY 0.94

static struct size scaled(struct size size, double scale) {
    return (struct size){(int)fmax(round(size.width_px * scale), 1),
                         (int)fmax(round(size.height_px * scale), 1)};
}

bool import_backdrop(struct result *result, const struct import_request *request,
                     struct error *err) {
    const struct box_options *options = &request->box;
    struct size size = {options->width_px, options->height_px};
    size = scaled(size, fmin((double)FACE_SIDE_MAX_PX / MAX_OF(size.width_px, size.height_px), 1));
    struct decode_request wanted = {.enough_px = MAX_OF(size.width_px, size.height_px),
                                    .on_shorter_side = true};
    struct decoded decoded;
    bool ok = decode_source(result, request->subject, wanted, &decoded, err);
    if (ok)
        texture_crop(&decoded, (double)size.width_px / size.height_px);
    if ((ok = ok && texture_convert_upright(&decoded, size, err))) {
        struct image image = texture_reserve(result, size.width_px, size.height_px, false);
        texture_fill(image, (uint32_t)options->background);
        texture_composite(image, decoded.pixels);
        texture_measure_brightness(image);
    }
    decoded_clear(&decoded);
    return ok;
}

/* A logo that some backgrounds would swallow comes twice: as it is, and on a plate. */
static bool add_logo(struct result *result, struct decoded *logo, struct error *err) {
    struct size size = decoded_size(logo);
    uint8_t lost_from, lost_to;
    backing_find_lost_range(logo->pixels, &lost_from, &lost_to);
    struct image half =
        texture_reserve(result, size.width_px, size.height_px * (lost_to ? 2 : 1), false);
    texture_traits(half)->lost_from = lost_from;
    texture_traits(half)->lost_to = lost_to;
    half.height_px = size.height_px;
    texture_composite(half, logo->pixels);
    if (!lost_to)
        return true;

    half.pixels += picture_levels_bytes(size.width_px, size.height_px, 1);
    double padding_px = PLATE_PADDING * MIN_OF(size.width_px, size.height_px);
    cairo_t *cairo =
        plate_start(half, padding_px, rgb_from_hex(backing_color(logo->pixels)), PLATE_OPACITY);
    plate_finish(cairo, half);
    struct decoded inner = {.pixels = g_object_ref(logo->pixels)};
    bool ok = texture_convert_upright(&inner, scaled(size, 1 - 2 * PLATE_PADDING), err);
    if (ok)
        texture_composite(half, inner.pixels);
    decoded_clear(&inner);
    return ok;
}

bool import_logo(struct result *result, const struct import_request *request, struct error *err) {
    const struct box_options *options = &request->box;
    /* Decode at twice the size, so that an SVG's finest lines are supersampled. */
    struct decode_request wanted = {.enough_px = 2 * MAX_OF(options->width_px, options->height_px)};
    struct decoded decoded;
    bool ok = decode_source(result, request->subject, wanted, &decoded, err);
    if (ok) {
        struct size size = decoded_size(&decoded);
        size = scaled(size, fmin((double)options->width_px / size.width_px,
                                 (double)options->height_px / size.height_px));
        ok = texture_convert_upright(&decoded, size, err) && add_logo(result, &decoded, err);
    }
    decoded_clear(&decoded);
    return ok;
}
