#include "cli/png_file.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "cli/output_file.h"

bool png_file_write(const char *path, const struct image *image, struct error *err) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->width_px,
                     .height = (png_uint_32)image->height_px,
                     .format = PNG_FORMAT_RGB};
    size_t count = (size_t)png.width * png.height;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *rgb = malloc(count * 3), *file = malloc(size);
    bool ok = rgb && file;
    for (size_t i = 0; ok && i < count; i++)
        memcpy(rgb + 3 * i, image->pixels + 4 * i, 3);
    if (ok && png_image_write_to_memory(&png, file, &size, 0, rgb, 0, NULL))
        ok = output_file_write(path, file, size, err);
    else
        ok = error_system(err, ENOMEM, "%s: cannot encode it", path);
    free(rgb);
    free(file);
    return ok;
}
