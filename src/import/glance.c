#include "import/glance.h"

#include <unistd.h>

#include "base/file.h"
#include "import/decode.h"
#include "import/limits.h"

#define GLANCE_COST_BYTES 65536 /* two seeks, as bytes that could be read in that time */

bool glance_is_named_as_picture(const char *path) {
    static const char *const extensions[] = {".jpg",  ".jpeg", ".png",  ".webp", ".gif",
                                             ".bmp",  ".tif",  ".tiff", ".heic", ".heif",
                                             ".avif", ".svg",  NULL};
    return path_has_extension(path, extensions);
}

static bool decodes(const uint8_t *bytes, size_t size, struct error *err) {
    struct decoded decoded;
    bool ok = decode_picture(&(struct decode_request){bytes, size, .enough_px = 1}, &decoded, err);
    decoded_clear(&decoded);
    return ok;
}

static bool check_start(const char *path, struct error *err) {
    struct stat info;
    int fd = file_open_regular(path, &info, err);
    if (fd < 0)
        return false;
    uint8_t head[DECODE_HEAD_BYTES];
    ssize_t size = read(fd, head, sizeof head);
    close(fd);
    if (size == 0)
        return error_set(err, EMPTY_FILE);
    return size < 0 || decode_recognises(head, (size_t)size) || decodes(head, (size_t)size, err);
}

static bool check_end(struct result *result, const char *path, int64_t *budget, struct error *err) {
    *budget -= GLANCE_COST_BYTES;
    g_autoptr(GBytes) file = result_map_file(result, path, PICTURE_MAX_BYTES, err);
    if (!file)
        return false;
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    if (decode_looks_whole(bytes, size) || (int64_t)size > *budget)
        return true;
    *budget -= (int64_t)size;
    return decode_has_end(bytes, size) || decodes(bytes, size, err);
}

bool glance_at_picture(struct result *result, const char *path, int64_t *budget,
                       struct error *err) {
    bool ok = *budget > 0 ? check_start(path, err) && check_end(result, path, budget, err)
                          : glance_is_named_as_picture(path) || check_start(path, err);
    return ok || error_is_temporary(err);
}
