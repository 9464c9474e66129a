#include "files/cache_entry.h"

#include <unistd.h>

#include "base/file.h"

GMappedFile *cache_entry_map(const char *path, bool must_be_intact, struct flat_file *file) {
    struct error ignored;
    int fd = file_open_regular(path, &(struct stat){0}, &ignored);
    bool may_use = fd >= 0 && (!must_be_intact || flat_is_intact(fd, NULL));
    GMappedFile *map = may_use ? g_mapped_file_new_from_fd(fd, FALSE, NULL) : NULL;
    file_close(&fd);
    if (map &&
        !flat_parse(g_mapped_file_get_contents(map), g_mapped_file_get_length(map), file, &ignored))
        g_clear_pointer(&map, g_mapped_file_unref);
    return map;
}

bool cache_entry_is_packable(const char *path) {
    struct flat_header header;
    int fd = file_open_regular(path, &(struct stat){0}, &(struct error){0});
    bool is_packable = fd >= 0 && read(fd, &header, sizeof header) == sizeof header &&
                       header.packing != PACKING_NONE;
    file_close(&fd);
    return is_packable;
}

static bool convert(const struct flat_file *file, repack_fn *repack, enum flat_kind kind,
                    struct result *result) {
    if (!repack(result, file))
        return false;
    result_inherit(result, file);
    result_finish(result, kind);
    return true;
}

bool cache_entry_pack(const struct flat_file *file, repack_fn *pack, struct result *result) {
    result_start(result, NULL);
    return convert(file, pack, FLAT_PACKED_PICTURE, result);
}

bool cache_entry_unpack(const char *path, repack_fn *unpack, struct result *result) {
    result_start(result, NULL);
    struct flat_file file;
    g_autoptr(GMappedFile) map = cache_entry_map(path, true, &file);
    return map && file.kind == FLAT_PACKED_PICTURE && flat_is_fresh(file.sources, NULL) &&
           convert(&file, unpack, FLAT_PICTURE, result);
}
