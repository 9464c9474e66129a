#include "cli/png_file.h"

#include <errno.h>
#include <fcntl.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

/* Renaming over /dev/stdout, a pipe or a link would replace that, and not what it leads to. */
static bool save(const char *path, const void *bytes, size_t size, struct error *err) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (!exists || S_ISREG(info.st_mode)) {
        mode_t mask = umask(0);
        umask(mask);
        char target[PATH_MAX];
        return file_replace(realpath(path, target) ? target : path, bytes, size,
                            exists ? info.st_mode & 0777 : 0666 & ~mask, err);
    }
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && file_write_all(fd, bytes, size)) ||
              error_system(err, errno, "%s: cannot write it", path);
    file_close(&fd);
    return ok;
}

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
        ok = save(path, file, size, err);
    else
        ok = error_system(err, ENOMEM, "%s: cannot encode it", path);
    free(rgb);
    free(file);
    return ok;
}
