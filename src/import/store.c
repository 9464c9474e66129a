#include "import/store.h"

#include <glib.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "import/caps.h"

#define CACHE_MAX_BYTES (512 * MEGABYTE)
#define CACHE_SHARE_OF_DISK 4 /* at most a quarter of the space that it could take */
#define ABANDONED_AFTER_S 3600

struct entry {
    char *path;
    int64_t bytes;
    struct timespec written;
};

static int newest_first(const void *a, const void *b) {
    const struct timespec *one = &((const struct entry *)a)->written;
    const struct timespec *other = &((const struct entry *)b)->written;
    if (one->tv_sec != other->tv_sec)
        return one->tv_sec < other->tv_sec ? 1 : -1;
    return (one->tv_nsec < other->tv_nsec) - (one->tv_nsec > other->tv_nsec);
}

/* Lists only files of our own naming, whatever else is in the folder. */
static GArray *list_entries(const char *folder, int64_t *total_bytes) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat info;
        if (lstat(path, &info) != 0)
            continue;
        if (g_str_has_prefix(name, ".kmspin-") && time(NULL) - info.st_mtime > ABANDONED_AFTER_S)
            unlink(path); /* left by a power cut */
        if (g_str_has_suffix(name, ".flat")) {
            struct entry entry = {g_strdup(path), info.st_blocks * 512, info.st_mtim};
            g_array_append_val(entries, entry);
            *total_bytes += entry.bytes;
        }
    }
    return entries;
}

/* Removes the oldest entries until size more bytes fit. Returns whether they can. */
static bool make_room(const char *folder, int64_t size) {
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return false;
    int64_t used = 0;
    g_autoptr(GArray) entries = list_entries(folder, &used);
    int64_t free_bytes = (int64_t)disk.f_bavail * (int64_t)disk.f_frsize;
    int64_t room = MIN_OF(CACHE_MAX_BYTES, (free_bytes + used) / CACHE_SHARE_OF_DISK);
    bool fits = size <= room;

    g_array_sort(entries, newest_first);
    room -= fits ? size : 0;
    for (guint i = 0; i < entries->len; i++) {
        struct entry *entry = &g_array_index(entries, struct entry, i);
        if ((room -= entry->bytes) < 0)
            unlink(entry->path);
        g_free(entry->path);
    }
    return fits;
}

void store_in_cache(const char *path, const void *bytes, size_t size) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    umask(077); /* these are copies of the owner's pictures */
    unlink(path);
    struct error ignored;
    if (g_mkdir_with_parents(folder, 0700) == 0 && make_room(folder, (int64_t)size))
        file_replace(path, bytes, size, &ignored);
}
