#include "picture/brand.h"

#include <math.h>

#include "flat/picture.h"
#include "picture/texture.h"

static struct size scaled(struct size size, double scale) {
    return (struct size){(int)fmax(round(size.width_px * scale), 1),
                         (int)fmax(round(size.height_px * scale), 1)};
}

static void measure_brightness(struct image image, uint8_t grid[BRIGHTNESS_GRID][BRIGHTNESS_GRID]) {
    enum {
        SAMPLES = 16
    }; /* along each side of a cell */
    for (int cell = 0; cell < BRIGHTNESS_GRID * BRIGHTNESS_GRID; cell++) {
        int row = cell / BRIGHTNESS_GRID, column = cell % BRIGHTNESS_GRID;
        float sum = 0;
        for (int i = 0; i < SAMPLES * SAMPLES; i++) {
            int x = (column * SAMPLES + i % SAMPLES) * image.width_px / (BRIGHTNESS_GRID * SAMPLES);
            int y = (row * SAMPLES + i / SAMPLES) * image.height_px / (BRIGHTNESS_GRID * SAMPLES);
            const uint8_t *pixel = image.pixels + 4 * ((size_t)y * (size_t)image.width_px + x);
            sum += rgb_brightness((struct rgb){pixel[0], pixel[1], pixel[2]});
        }
        grid[row][column] = (uint8_t)(sum / (SAMPLES * SAMPLES));
    }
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
        measure_brightness(image, texture_header(image)->brightness);
    }
    decoded_clear(&decoded);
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
        if ((ok = texture_convert_upright(&decoded, size, err)))
            texture_composite(texture_reserve(result, size.width_px, size.height_px, false),
                              decoded.pixels);
    }
    decoded_clear(&decoded);
    return ok;
}
