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
#define PACKED_SHARE 8 /* a packed photo takes about an eighth of the space */
/* Opening every entry of a full cache for each write would make an album's cost grow with the
 * square of its size. So each write looks into only so many, at a random place. */
#define INSPECTED_MAX 64

struct entry {
    char *path;
    int64_t bytes; /* 0 once it has been removed */
    time_t used_s;
    bool is_copy; /* of a clip */
};

static void clear_entry(void *entry) {
    g_free(((struct entry *)entry)->path);
}

static int oldest_first(const void *a, const void *b) {
    time_t one = ((const struct entry *)a)->used_s, other = ((const struct entry *)b)->used_s;
    return (one > other) - (one < other);
}

/* A change that this misses only keeps the entry for longer. */
static bool is_out_of_date(const char *path) {
    struct flat_file file;
    g_autoptr(GMappedFile) map = cache_entry_map(path, false, &file);
    if (!map)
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
static bool may_remove(const struct entry *entry, const struct growing_copy *growing,
                       bool may_inspect) {
    if (entry->is_copy)
        return is_copy_unused(entry->path, growing);
    return growing || llabs(time(NULL) - entry->used_s) > FLAT_KEPT_S ||
           (may_inspect && is_out_of_date(entry->path));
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
    g_array_set_clear_func(entries, clear_entry);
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

struct space {
    GArray *entries; /* the least recently used first */
    struct usage usage, limit;
    guint next_to_pack;
};

static bool has_space_for(const struct space *space, bool is_copy, int64_t size) {
    struct usage usage = space->usage;
    count(&usage, is_copy, size);
    return fits(usage, space->limit);
}

static void space_clear(struct space *space) {
    g_array_unref(space->entries);
}

/* A folder that cannot be measured has no space. */
static struct space measure(const char *path) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    struct space space = {0};
    space.entries = list_entries(folder, &space.usage);
    g_array_sort(space.entries, oldest_first);
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0)
        return space;
    int64_t available = (int64_t)disk.f_bavail * (int64_t)disk.f_frsize + space.usage.bytes;
    space.limit = is_own_partition(folder)
                      ? (struct usage){available / 100 * PARTITION_SHARE_PERCENT, INT64_MAX}
                      : (struct usage){available / CACHE_SHARE_OF_DISK, CACHE_MAX_BYTES};
    return space;
}

static bool remove_entries(struct space *space, int64_t size, const struct growing_copy *growing) {
    struct usage own = {0};
    count(&own, growing, size);
    guint all = space->entries->len, skipped = g_random_int() % MAX_OF(all, 1);
    for (guint i = 0; i < all && fits(own, space->limit); i++) {
        struct entry *entry = &g_array_index(space->entries, struct entry, i);
        bool helps = entry->is_copy ? space->usage.bytes + size > space->limit.bytes
                                    : !has_space_for(space, growing, size);
        if (helps && may_remove(entry, growing, (i + skipped) % all < INSPECTED_MAX) &&
            unlink(entry->path) == 0) {
            count(&space->usage, entry->is_copy, -entry->bytes);
            entry->bytes = 0;
        }
    }
    return has_space_for(space, growing, size);
}

static bool write_entry(const char *path, const struct result *result) {
    /* These are the owner's pictures. */
    return file_replace(path, result->bytes, result->size, 0600, &(struct error){0});
}

static void pack_entry(struct space *space, const struct entry *entry, repack_fn *pack) {
    struct flat_file file;
    g_autoptr(GMappedFile) map = cache_entry_map(entry->path, true, &file);
    if (!map)
        return;
    struct result packed;
    if (cache_entry_pack(&file, pack, &packed) && write_entry(entry->path, &packed))
        count(&space->usage, false, (int64_t)packed.size - entry->bytes);
    result_free(&packed);
}

/* Packs as few entries as it can, and returns whether size more bytes fit. */
static bool pack_entries(struct space *space, size_t size, repack_fn *pack) {
    if (!fits((struct usage){(int64_t)size, (int64_t)size}, space->limit))
        return false;
    while (!has_space_for(space, false, (int64_t)size)) {
        if (space->next_to_pack == space->entries->len)
            return false;
        const struct entry *entry =
            &g_array_index(space->entries, struct entry, space->next_to_pack++);
        if (entry->bytes && !entry->is_copy && cache_entry_is_packable(entry->path))
            pack_entry(space, entry, pack);
    }
    return true;
}

static void write_by_packing(struct space *space, const char *path, const struct result *result,
                             repack_fn *pack) {
    if (result->packing == PACKING_NONE) {
        if (pack_entries(space, result->size, pack))
            write_entry(path, result);
        return;
    }
    struct flat_file file;
    if (!pack_entries(space, result->size / PACKED_SHARE, pack) ||
        !flat_parse(result->bytes, result->size, &file, &(struct error){0}))
        return;
    struct result packed;
    if (cache_entry_pack(&file, pack, &packed) && pack_entries(space, packed.size, pack))
        write_entry(path, &packed);
    result_free(&packed);
}

bool cache_make_space(const char *path, int64_t size, const struct growing_copy *growing) {
    struct space space = measure(path);
    bool has_space = remove_entries(&space, size, growing);
    space_clear(&space);
    return has_space;
}

void cache_write(const char *path, const struct result *result, repack_fn *pack) {
    file_make_folders_for(path);
    unlink(path);
    struct space space = measure(path);
    if (remove_entries(&space, (int64_t)result->size, NULL))
        write_entry(path, result);
    else if (pack)
        write_by_packing(&space, path, result, pack);
    space_clear(&space);
}
