#include "remote/pictures/shelf.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define KEPT_MAX_BYTES (INT64_C(200) << 20)
#define SHARE_OF_FREE 10 /* at most a tenth, as the owner's files come first */
#define LEFT_FREE_BYTES (INT64_C(32) << 20)
#define TRIM_EVERY_BYTES (2 << 20)

static char *path_of(const char *folder, uint64_t key) {
    return g_strdup_printf("%s/%" G_GINT64_MODIFIER "x.webp", folder, key);
}

bool shelf_has(const char *folder, uint64_t key) {
    g_autofree char *path = path_of(folder, key);
    return access(path, R_OK) == 0;
}

/* The files are not synced, so a power cut may leave one cut short. Its header gives its size. */
GBytes *shelf_take(const char *folder, uint64_t key) {
    g_autofree char *path = path_of(folder, key), *bytes = NULL;
    size_t size = 0;
    uint32_t stated = 0;
    if (g_file_get_contents(path, &bytes, &size, NULL) && size > 8)
        memcpy(&stated, bytes + 4, sizeof stated);
    if (size == GUINT32_FROM_LE(stated) + (size_t)8)
        return g_bytes_new_take(g_steal_pointer(&bytes), size);
    unlink(path);
    return NULL;
}

struct kept {
    char *path;
    int64_t time_s, bytes;
};

static int newest_first(const void *one, const void *other) {
    const struct kept *a = one, *b = other;
    return (a->time_s < b->time_s) - (a->time_s > b->time_s);
}

static void trim(const char *folder, int64_t free_bytes) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct kept));
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        struct stat info = {0};
        char *path = g_build_filename(folder, name, NULL);
        stat(path, &info);
        g_array_append_vals(all, &(struct kept){path, info.st_mtime, info.st_size}, 1);
        free_bytes += info.st_size;
    }
    g_array_sort(all, newest_first);
    int64_t left_bytes = MIN_OF(KEPT_MAX_BYTES, free_bytes / SHARE_OF_FREE);
    for (guint i = 0; i < all->len; i++) {
        struct kept kept = g_array_index(all, struct kept, i);
        left_bytes -= kept.bytes;
        if (left_bytes < 0)
            unlink(kept.path);
        g_free(kept.path);
    }
}

bool shelf_put(const char *folder, uint64_t key, GBytes *picture) {
    static int64_t until_trim_bytes;
    struct statvfs disk = {0};
    g_mkdir_with_parents(folder, 0700);
    statvfs(folder, &disk);
    int64_t free_bytes = (int64_t)disk.f_bavail * (int64_t)disk.f_frsize;
    size_t size;
    const char *bytes = g_bytes_get_data(picture, &size);
    until_trim_bytes -= (int64_t)size;
    if (until_trim_bytes < 0) {
        trim(folder, free_bytes);
        until_trim_bytes = TRIM_EVERY_BYTES;
    }
    g_autofree char *path = path_of(folder, key);
    return free_bytes > LEFT_FREE_BYTES &&
           g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                    NULL);
}
