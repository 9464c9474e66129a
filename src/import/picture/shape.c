#include "picture/shape.h"

#include "files/limits.h"
#include "files/vfs.h"
#include "picture/decode.h"
#include "picture/pages.h"

#define HEADER_BYTES (MEGABYTE / 4) /* nearly always enough, and saves unpacking the rest */

static bool measure(GBytes *file, const char *path, int page, struct picture_shape *shape,
                    struct error *err) {
    struct picture_info info;
    if (!file ||
        !decode_info((struct decode_request){g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                                             .path = path, .page = page},
                     &info, err))
        return false;
    *shape = (struct picture_shape){(double)info.width_px / MAX_OF(info.height_px, 1), info.is_logo,
                                    info.is_drawing, info.has_rounded_corners};
    return true;
}

bool shape_of_source(struct result *result, const char *path, struct picture_shape *shape,
                     struct error *err) {
    int page;
    g_autofree char *file_path = pages_split(path, &page);
    g_autoptr(GBytes) file = result_read_source(result, file_path, PICTURE_MAX_BYTES, err);
    return measure(file, file_path, page, shape, err);
}

struct picture_shape shape_of(struct result *result, const char *path) {
    struct error ignored;
    struct picture_shape shape = {0};
    int page;
    g_autofree char *file_path = pages_split(path, &page);
    g_autoptr(GBytes) head = vfs_is_packed(file_path) && !page
                                 ? vfs_read_head(file_path, result->root, HEADER_BYTES, &ignored)
                                 : NULL;
    if (measure(head, file_path, page, &shape, &ignored) && shape.aspect > 0)
        return shape;
    g_autoptr(GBytes) file = result_map_file(result, file_path, PICTURE_MAX_BYTES, &ignored);
    measure(file, file_path, page, &shape, &ignored);
    return shape;
}

double shape_for_screen(struct picture_shape shape) {
    return shape.is_logo && !shape.is_drawing && !shape.has_rounded_corners ? 0 : shape.aspect;
}

int shape_as_box(struct picture_shape shape) {
    if (shape.is_logo || shape.aspect == 0)
        return 0;
    return (int)lround(CLAMP_TO(shape.aspect * ASPECT_ONE, ASPECT_MIN, ASPECT_MAX));
}
