#include "remote/pictures/webp.h"

#include <png.h>
#include <string.h>
#include <webp/encode.h>

#define QUALITY 82
#define EFFORT 2 /* of 6. More effort takes twice the time to save a twentieth of the bytes */

static bool import(WebPPicture *picture, const struct image *image, int longer_side_px) {
    if (!WebPPictureInit(picture))
        return false;
    picture->use_argb = true;
    picture->width = image->width_px;
    picture->height = image->height_px;
    bool is_wide = image->width_px >= image->height_px;
    return WebPPictureImportRGBX(picture, image->pixels, 4 * image->width_px) &&
           (MAX_OF(image->width_px, image->height_px) <= longer_side_px ||
            WebPPictureRescale(picture, is_wide ? longer_side_px : 0,
                               is_wide ? 0 : longer_side_px));
}

GBytes *webp_from_image(const struct image *image, int longer_side_px) {
    WebPPicture picture;
    WebPConfig config;
    WebPMemoryWriter file;
    WebPMemoryWriterInit(&file);
    bool ok = import(&picture, image, longer_side_px) &&
              WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, QUALITY);
    config.method = EFFORT;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &file;
    GBytes *bytes = ok && WebPEncode(&config, &picture) ? g_bytes_new(file.mem, file.size) : NULL;
    WebPMemoryWriterClear(&file);
    WebPPictureFree(&picture);
    return bytes;
}

GBytes *webp_from_png(GBytes *file) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, g_bytes_get_data(file, NULL),
                                          g_bytes_get_size(file)))
        return NULL;
    png.format = PNG_FORMAT_RGBA;
    g_autofree uint8_t *pixels = g_try_malloc_n(png.width * (size_t)4, png.height);
    bool ok = pixels && png_image_finish_read(&png, NULL, pixels, 0, NULL);
    png_image_free(&png);
    return ok ? webp_from_image(&(struct image){(int)png.width, (int)png.height, pixels}, INT_MAX)
              : NULL;
}

/* Turns the picture anticlockwise into upright, which has the size that results. */
static void turn_back(const WebPPicture *picture, int quarter_turns, const struct image *upright) {
    int last_x = upright->width_px - 1, last_y = upright->height_px - 1;
    uint8_t *out = upright->pixels;
    for (int y = 0; y <= last_y; y++) {
        for (int x = 0; x <= last_x; x++, out += 4) {
            const int places[4][2] = {
                {x, y}, {last_y - y, x}, {last_x - x, last_y - y}, {y, last_x - x}};
            const int *place = places[quarter_turns & 3];
            uint32_t argb = picture->argb[place[1] * picture->argb_stride + place[0]];
            memcpy(out,
                   (uint8_t[]){(uint8_t)(argb >> 16), (uint8_t)(argb >> 8), (uint8_t)argb, 255}, 4);
        }
    }
}

GBytes *webp_from_screenshot(const struct screenshot *shot, int longer_side_px) {
    WebPPicture picture;
    bool ok = import(&picture, &shot->image, longer_side_px), is_turned = shot->quarter_turns % 2;
    g_autofree uint8_t *pixels =
        ok ? alloc_zeroed((size_t)picture.width * 4, (size_t)picture.height) : NULL;
    struct image upright = {is_turned ? picture.height : picture.width,
                            is_turned ? picture.width : picture.height, pixels};
    if (pixels)
        turn_back(&picture, shot->quarter_turns, &upright);
    WebPPictureFree(&picture);
    return pixels ? webp_from_image(&upright, INT_MAX) : NULL;
}
