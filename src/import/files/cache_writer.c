#include "files/cache_writer.h"

#include <glib.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "files/limits.h"
#include "flat/file.h"

#define CACHE_MAX_BYTES (512 * MEGABYTE)
#define CACHE_SHARE_OF_DISK 4      /* use at most a quarter of the available space */
#define PARTITION_SHARE_PERCENT 90 /* of a file system that holds only the cache */
#define ABANDONED_AFTER_S 3600
/* An entry that is still valid is kept for at least this long. Otherwise a playlist that is larger
 * than the cache would rewrite the cache endlessly and wear out the SD card. */
#define KEPT_AT_LEAST_S 86400

struct entry {
    char *path;
    int64_t bytes;
    time_t written_s;
};

static int oldest_first(const void *a, const void *b) {
    time_t one = ((const struct entry *)a)->written_s, other = ((const struct entry *)b)->written_s;
    return (one > other) - (one < other);
}

/* Compares only the sizes of the entry's source files, which is quick. A change that this misses
 * only keeps the entry for longer. */
static bool is_out_of_date(const char *path) {
    g_autoptr(GMappedFile) map = g_mapped_file_new(path, FALSE, NULL);
    struct flat_file file;
    struct error ignored;
    if (!map || !flat_parse(g_mapped_file_get_contents(map), g_mapped_file_get_length(map), &file,
                            &ignored))
        return true;
    struct flat_source source;
    struct stat info;
    for (size_t at = 0; flat_next_source(file.sources, &at, &source);)
        if (source.digest.size &&
            (stat(source.path, &info) != 0 || info.st_size != source.digest.size))
            return true;
    return false;
}

static bool is_own_partition(const char *folder) {
    g_autofree char *parent = g_build_filename(folder, "..", NULL);
    struct stat own, above;
    return stat(folder, &own) == 0 && stat(parent, &above) == 0 && own.st_dev != above.st_dev;
}

/* Lists only cache entries, whatever else is in the folder, and removes abandoned temporary
 * files. */
static GArray *list_entries(const char *folder, int64_t *total_bytes) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat info;
        if (lstat(path, &info) != 0)
            continue;
        if (g_str_has_prefix(name, ".kmspin-") &&
            llabs(time(NULL) - info.st_mtime) > ABANDONED_AFTER_S)
            unlink(path); /* left by a power cut */
        if (g_str_has_suffix(name, ".flat")) {
            struct entry entry = {g_strdup(path), info.st_blocks * 512, info.st_mtime};
            g_array_append_val(entries, entry);
            *total_bytes += entry.bytes;
        }
    }
    return entries;
}

/* Removes old entries until size more bytes fit. Returns whether they fit. */
static bool make_space(const char *folder, int64_t size) {
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return false;
    int64_t used = 0;
    g_autoptr(GArray) entries = list_entries(folder, &used);
    int64_t free_bytes = (int64_t)disk.f_bavail * (int64_t)disk.f_frsize;
    int64_t capacity = is_own_partition(folder)
                           ? (free_bytes + used) / 100 * PARTITION_SHARE_PERCENT
                           : MIN_OF(CACHE_MAX_BYTES, (free_bytes + used) / CACHE_SHARE_OF_DISK);

    g_array_sort(entries, oldest_first);
    for (guint i = 0; i < entries->len; i++) {
        struct entry *entry = &g_array_index(entries, struct entry, i);
        bool is_old = llabs(time(NULL) - entry->written_s) > KEPT_AT_LEAST_S;
        if (size <= capacity && used + size > capacity && (is_old || is_out_of_date(entry->path)) &&
            unlink(entry->path) == 0)
            used -= entry->bytes;
        g_free(entry->path);
    }
    return used + size <= capacity;
}

void cache_write(const char *path, const void *bytes, size_t size) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    file_make_folders_for(path);
    unlink(path);
    struct error ignored;
    if (make_space(folder, (int64_t)size))
        file_replace(path, bytes, size, 0600, &ignored); /* these are the owner's pictures */
}
