#include "catalog/glance.h"

#include "content/names.h"
#include "files/limits.h"
#include "files/vfs.h"
#include "picture/decode.h"

#define GLANCE_COST_BYTES 65536 /* two seeks, as bytes that could be read in that time */

static bool decodes(const char *path, GBytes *file, struct error *err) {
    struct decoded decoded;
    bool ok = decode_picture(&(struct decode_request){g_bytes_get_data(file, NULL),
                                                      g_bytes_get_size(file), 1, .path = path},
                             &decoded, err);
    decoded_clear(&decoded);
    return ok;
}

static bool check_start(struct result *result, const char *path, struct error *err) {
    g_autoptr(GBytes) head = vfs_read_head(path, result->root, DECODE_HEAD_BYTES, err);
    return head &&
           decode_recognises(path, g_bytes_get_data(head, NULL), g_bytes_get_size(head), err);
}

static bool check_end(struct result *result, const char *path, int64_t *budget, struct error *err) {
    *budget -= GLANCE_COST_BYTES;
    if (vfs_is_packed(path))
        return true; /* a zip has its directory at the end, so the copy has got that far */
    g_autoptr(GBytes) file = result_map_file(result, path, PICTURE_MAX_BYTES, err);
    if (!file)
        return false;
    size_t size;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    if (decode_looks_whole(bytes, size) || (int64_t)size > *budget)
        return true;
    *budget -= (int64_t)size;
    return decode_has_end(bytes, size) || decodes(path, file, err);
}

bool glance_at_picture(struct result *result, const char *path, int64_t *budget,
                       struct error *err) {
    bool ok = *budget > 0 ? check_start(result, path, err) && check_end(result, path, budget, err)
                          : name_is_picture(path) || check_start(result, path, err);
    return ok || error_is_temporary(err);
}
