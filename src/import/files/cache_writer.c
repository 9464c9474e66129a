#include "files/cache_writer.h"

#include <glib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "files/limits.h"
#include "flat/clip.h"
#include "flat/file.h"

#define CACHE_MAX_BYTES (512 * MEGABYTE) /* not counting the converted copies of clips */
#define CACHE_SHARE_OF_DISK 4            /* use at most a quarter of the available space */
#define PARTITION_SHARE_PERCENT 90       /* of a file system that holds only the cache */
#define ABANDONED_AFTER_S 3600
/* An entry that is still valid is kept for at least this long. Otherwise a playlist that is larger
 * than the cache would rewrite the cache endlessly and wear out the SD card. */
#define KEPT_AT_LEAST_S 86400

struct entry {
    char *path;
    int64_t bytes;
    time_t written_s;
    bool is_copy; /* of a clip */
};

static int oldest_first(const void *a, const void *b) {
    time_t one = ((const struct entry *)a)->written_s, other = ((const struct entry *)b)->written_s;
    return (one > other) - (one < other);
}

/* A change that this misses only keeps the entry for longer. */
static bool is_out_of_date(const char *path) {
    g_autoptr(GMappedFile) map = g_mapped_file_new(path, FALSE, NULL);
    struct flat_file file;
    struct error ignored;
    if (!map || !flat_parse(g_mapped_file_get_contents(map), g_mapped_file_get_length(map), &file,
                            &ignored))
        return true;
    struct flat_source source;
    for (size_t at = 0; flat_next_source(file.sources, &at, &source);)
        if (source.digest.size && flat_source_has_other_size(source.path, source.digest.size))
            return true;
    return false;
}

/* A copy stays for as long as its clip is in the show, however old the copy is. */
static bool is_copy_unused(const char *path, const struct growing_copy *growing) {
    struct clip_copy_header header;
    int fd = file_open_regular(path, &(struct stat){0}, &(struct error){0});
    bool has_header = clip_copy_read_header(fd, &header);
    file_close(&fd);
    if (!has_header)
        return true;
    return flat_source_has_other_size(header.subject, header.source_bytes) ||
           (growing && strcmp(path, growing->path) != 0 &&
            (strcmp(header.subject, growing->subject) == 0 ||
             !path_is_within(header.subject, growing->root)));
}

/* A growing copy may take the place of any imported file, as that is much quicker to make again. */
static bool may_remove(const struct entry *entry, const struct growing_copy *growing) {
    if (entry->is_copy)
        return is_copy_unused(entry->path, growing);
    return growing || llabs(time(NULL) - entry->written_s) > KEPT_AT_LEAST_S ||
           is_out_of_date(entry->path);
}

static bool is_own_partition(const char *folder) {
    g_autofree char *parent = g_build_filename(folder, "..", NULL);
    struct stat own, above;
    return stat(folder, &own) == 0 && stat(parent, &above) == 0 && own.st_dev != above.st_dev;
}

struct usage {
    int64_t bytes, flat_bytes;
};

static void count(struct usage *usage, bool is_copy, int64_t bytes) {
    usage->bytes += bytes;
    usage->flat_bytes += is_copy ? 0 : bytes;
}

/* Lists only cache entries, whatever else is in the folder, and removes abandoned temporary
 * files. */
static GArray *list_entries(const char *folder, struct usage *usage) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(struct entry));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_strconcat(folder, "/", name, NULL);
        struct stat info;
        if (lstat(path, &info) != 0)
            continue;
        if (g_str_has_prefix(name, ".kmspin-") &&
            llabs(time(NULL) - info.st_mtime) > ABANDONED_AFTER_S)
            unlink(path); /* left by a power cut */
        bool is_copy = g_str_has_suffix(name, CLIP_COPY_ENDING);
        if (is_copy || g_str_has_suffix(name, ".flat")) {
            struct entry entry = {g_strdup(path), info.st_blocks * 512, info.st_mtime, is_copy};
            g_array_append_val(entries, entry);
            count(usage, is_copy, entry.bytes);
        }
    }
    return entries;
}

static bool fits(struct usage usage, struct usage limit) {
    return usage.bytes <= limit.bytes && usage.flat_bytes <= limit.flat_bytes;
}

bool cache_make_space(const char *path, int64_t size, const struct growing_copy *growing) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return false;
    struct usage usage = {0}, own = {0};
    g_autoptr(GArray) entries = list_entries(folder, &usage);
    int64_t available = (int64_t)disk.f_bavail * (int64_t)disk.f_frsize + usage.bytes;
    struct usage limit = is_own_partition(folder)
                             ? (struct usage){available / 100 * PARTITION_SHARE_PERCENT, INT64_MAX}
                             : (struct usage){available / CACHE_SHARE_OF_DISK, CACHE_MAX_BYTES};
    count(&usage, growing, size);
    count(&own, growing, size);

    g_array_sort(entries, oldest_first);
    for (guint i = 0; i < entries->len; i++) {
        struct entry *entry = &g_array_index(entries, struct entry, i);
        bool helps = entry->is_copy ? usage.bytes > limit.bytes : !fits(usage, limit);
        if (helps && fits(own, limit) && may_remove(entry, growing) && unlink(entry->path) == 0)
            count(&usage, entry->is_copy, -entry->bytes);
        g_free(entry->path);
    }
    return fits(usage, limit);
}

void cache_write(const char *path, const void *bytes, size_t size) {
    file_make_folders_for(path);
    unlink(path);
    struct error ignored;
    if (cache_make_space(path, (int64_t)size, NULL))
        file_replace(path, bytes, size, 0600, &ignored); /* these are the owner's pictures */
}
