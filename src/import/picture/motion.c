#include "picture/motion.h"

#include <string.h>

#include "content/file_kinds.h"
#include "files/limits.h"
#include "files/vfs.h"
#include "picture/decode.h"

#define WEBP_FLAGS_AT 20
#define WEBP_ANIMATION_FLAG 2

/* The first bytes rule out most pictures. A PNG announces an animation before its first pixels. */
static bool may_be_animated(const uint8_t *head, size_t size) {
    if (size <= WEBP_FLAGS_AT)
        return false;
    if (memcmp(head, "\x89PNG", 4) == 0)
        return memmem(head, size, "acTL", 4) || !memmem(head, size, "IDAT", 4);
    return memcmp(head, "GIF8", 4) == 0 ||
           (memcmp(head + 8, "WEBPVP8X", 8) == 0 && head[WEBP_FLAGS_AT] & WEBP_ANIMATION_FLAG);
}

enum motion motion_of(const char *path, const char *root) {
    struct error ignored;
    g_autoptr(GBytes) start = vfs_read_head(path, root, DECODE_HEAD_BYTES, &ignored);
    if (!start)
        return MOTION_NONE;
    size_t size;
    const uint8_t *head = g_bytes_get_data(start, &size);
    if (!decode_recognises(path, head, size, &ignored))
        return file_kind_of(path, head, size) == &file_kind_video ? MOTION_VIDEO : MOTION_NONE;
    g_autoptr(GBytes) file = may_be_animated(head, size)
                                 ? vfs_read(path, root, PICTURE_MAX_BYTES, &(bool){0}, &ignored)
                                 : NULL;
    bool is_animated = false;
    if (file)
        decode_info((struct decode_request){g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                                            .path = path, .is_animated = &is_animated},
                    &(struct picture_info){0}, &ignored);
    return is_animated ? MOTION_ANIMATION : MOTION_NONE;
}
