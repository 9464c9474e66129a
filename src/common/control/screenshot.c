#include "control/screenshot.h"

#include <errno.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/file.h"
#include "control/json.h"
#include "control/message.h"

void *png_encode(const struct image *image, size_t *size, struct error *err) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->width_px,
                     .height = (png_uint_32)image->height_px,
                     .format = PNG_FORMAT_RGB};
    size_t count = (size_t)png.width * png.height;
    png_alloc_size_t file_size = PNG_IMAGE_PNG_SIZE_MAX(png);
    uint8_t *rgb = malloc(count * 3), *file = malloc(file_size);
    bool ok = rgb && file;
    for (size_t i = 0; ok && i < count; i++)
        memcpy(rgb + 3 * i, image->pixels + 4 * i, 3);
    ok = ok && png_image_write_to_memory(&png, file, &file_size, 0, rgb, 0, NULL);
    free(rgb);
    *size = file_size;
    if (ok)
        return file;
    free(file);
    error_system(err, ENOMEM, "cannot encode the picture");
    return NULL;
}

static bool map_reply(json_object *reply, int fd, struct screenshot *shot, struct error *err) {
    struct image image = {json_object_get_int(json_member(reply, "width")),
                          json_object_get_int(json_member(reply, "height")), NULL};
    struct stat info;
    if (fstat(fd, &info) != 0 || image.width_px < 1 || image.height_px < 1 ||
        info.st_size != (off_t)image.width_px * image.height_px * 4) {
        error_set(err, "the service sent no picture");
        return false;
    }
    image.pixels = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (image.pixels == MAP_FAILED) {
        error_system(err, errno, "cannot read the service's picture");
        return false;
    }
    *shot = (struct screenshot){image, json_object_get_int(json_member(reply, "rotate")) / 90};
    return true;
}

bool screenshot_ask(const char *request, struct screenshot *shot, struct error *err) {
    int fd;
    json_object *reply = json_ask(request, &fd, err);
    bool ok = reply && map_reply(reply, fd, shot, err);
    json_object_put(reply);
    file_close(&fd);
    return ok;
}

void screenshot_release(const struct screenshot *shot) {
    munmap(shot->image.pixels, (size_t)shot->image.width_px * (size_t)shot->image.height_px * 4);
}

void *screenshot_take(const char *connector, size_t *size, struct error *err) {
    char request[CONTROL_REQUEST_SIZE];
    text_format(request, sizeof request, "screenshot %s", connector);
    struct screenshot shot = {0};
    if (!screenshot_ask(request, &shot, err))
        return NULL;
    void *file = png_encode(&shot.image, size, err);
    screenshot_release(&shot);
    return file;
}
