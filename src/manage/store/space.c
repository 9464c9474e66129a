#include "store/space.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "store/pool.h"
#include "store/trash.h"

#define RESERVE_BYTES (INT64_C(32) << 20)
#define BORROWED_MAX_BYTES (INT64_C(28) << 20)
#define MEGABYTE 1'000'000

static const char *disk_of(const struct store *store) {
    return store->is_in_place ? store->content : store->folder;
}

int64_t space_free_bytes(const struct store *store) {
    struct statvfs space = {0};
    statvfs(disk_of(store), &space);
    return (int64_t)space.f_bavail * (int64_t)space.f_frsize - RESERVE_BYTES;
}

bool space_can_write(const struct store *store, int64_t bytes) {
    return bytes <= space_free_bytes(store) + BORROWED_MAX_BYTES;
}

/* ---- What could be removed ---- */

struct candidate {
    int number;
    bool is_version;
    GPtrArray *files; /* of struct shared_file */
};

/* Versions share files, and a file's space is freed only when its last hard link is removed. */
struct shared_file {
    int64_t inode, bytes;
    int64_t names_elsewhere;
};

struct plan {
    GArray *candidates; /* in the order in which they would be removed */
    GHashTable *files;  /* by inode */
    int64_t bytes;      /* that removing every candidate would free */
};

static void plan_clear(struct plan *plan) {
    for (guint i = 0; i < plan->candidates->len; i++)
        g_ptr_array_unref(g_array_index(plan->candidates, struct candidate, i).files);
    g_array_unref(plan->candidates);
    g_hash_table_unref(plan->files);
}
typedef struct plan plan_handle;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(plan_handle, plan_clear)

/* A history may have a hundred hard links to each file, so stat() is called only for the first. */
static struct shared_file *find_file(struct plan *plan, DIR *listing, const struct dirent *entry) {
    struct shared_file *file = g_hash_table_lookup(plan->files, &(int64_t){(int64_t)entry->d_ino});
    struct stat info;
    if (file || fstatat(dirfd(listing), entry->d_name, &info, AT_SYMLINK_NOFOLLOW) != 0)
        return file;
    file = g_new(struct shared_file, 1);
    *file = (struct shared_file){(int64_t)entry->d_ino, info.st_size, (int64_t)info.st_nlink};
    g_hash_table_insert(plan->files, &file->inode, file);
    return file;
}

/* files may be NULL. */
static void count_folder(struct plan *plan, const char *folder, GPtrArray *files) {
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' || entry->d_type == DT_LNK)
            continue;
        if (entry->d_type == DT_DIR) {
            g_autofree char *inner = g_build_filename(folder, entry->d_name, NULL);
            count_folder(plan, inner, files);
            continue;
        }
        struct shared_file *file = find_file(plan, listing, entry);
        if (file && --file->names_elsewhere == 0)
            plan->bytes += file->bytes;
        if (file && files)
            g_ptr_array_add(files, file);
    }
    if (listing)
        closedir(listing);
}

static void add_candidate(struct plan *plan, const char *folder, int number, bool is_version) {
    struct candidate candidate = {number, is_version, g_ptr_array_new()};
    count_folder(plan, folder, candidate.files);
    g_array_append_val(plan->candidates, candidate);
}

/* A version whose record cannot be read may hold anything, so it stays. */
static bool may_remove(const struct store *store, int number) {
    struct version version;
    return !store->is_in_place && number != history_linked_version(store) &&
           version_read(store, number, &version, &(struct error){0}) &&
           version.format == VERSION_FORMAT && !version.is_edited;
}

static struct plan make_plan(const struct store *store) {
    struct plan plan = {g_array_new(FALSE, FALSE, sizeof(struct candidate)),
                        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free), 0};
    g_autofree char *pool = pool_folder(store);
    g_autoptr(GArray) entries = trash_numbers(store), versions = version_numbers_in(store->folder);
    struct stat disk = {0}, info;
    stat(disk_of(store), &disk);
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(trash_entry_handle) entry = trash_find(store, g_array_index(entries, int, i));
        if (entry && stat(entry->folder, &info) == 0 && info.st_dev == disk.st_dev)
            add_candidate(&plan, entry->folder, entry->number, false);
    }
    for (guint i = 0; i < versions->len; i++) {
        int number = g_array_index(versions, int, i);
        g_autofree char *content = version_path(store, number, VERSION_CONTENT);
        if (may_remove(store, number))
            add_candidate(&plan, content, number, true);
    }
    if (plan.candidates->len > 0)
        count_folder(&plan, pool, NULL);
    return plan;
}

int64_t space_most_bytes(const struct store *store) {
    g_auto(plan_handle) plan = make_plan(store);
    return space_free_bytes(store) + plan.bytes;
}

const char *space_advice(const struct store *store) {
    g_autoptr(GArray) versions = version_numbers_in(store->folder);
    guint kept = 0;
    for (guint i = 0; i < versions->len; i++)
        kept += !may_remove(store, g_array_index(versions, int, i));
    return kept > 1 /* the current version is one of them */
               ? "earlier versions have changes made on the page, so only you can remove them, "
                 "under History on the page"
               : "delete files that you no longer need, or add something smaller";
}

const char *space_explain(const struct error *err) {
    bool is_from_disk = (err->code == ENOSPC || err->code == EDQUOT) &&
                        g_str_has_suffix(err->text, strerror(err->code));
    return is_from_disk ? "the disk is full; empty the trash or remove an earlier version, under "
                          "History on the page"
                        : err->text;
}

bool space_check(const struct store *store, int64_t bytes, struct error *err) {
    if (bytes <= space_free_bytes(store))
        return true;
    int64_t most = space_most_bytes(store);
    if (bytes <= most)
        return true;
    error_set(err, "it needs %jd MB, and the board has only %jd MB of space; %s",
              (intmax_t)(bytes / MEGABYTE + 1), (intmax_t)(MAX_OF(most, 0) / MEGABYTE),
              space_advice(store));
    err->code = ENOSPC;
    return false;
}

/* ---- Making space ---- */

static bool frees_anything(const struct candidate *candidate) {
    for (guint i = 0; i < candidate->files->len; i++)
        if (((struct shared_file *)candidate->files->pdata[i])->names_elsewhere == 0)
            return true;
    return false;
}

/* Removes nothing unless removing every candidate would free enough. */
static bool free_up(struct history *history, int64_t wanted_bytes, struct error *err) {
    const struct store *store = history->store;
    if (wanted_bytes <= space_free_bytes(store))
        return true;
    pool_collect(store);
    g_auto(plan_handle) plan = make_plan(store);
    if (wanted_bytes > space_free_bytes(store) + plan.bytes)
        return error_system(err, ENOSPC, "cannot free enough space in %s", disk_of(store));
    for (guint i = 0; i < plan.candidates->len && wanted_bytes > space_free_bytes(store); i++) {
        const struct candidate *candidate = &g_array_index(plan.candidates, struct candidate, i);
        if (!frees_anything(candidate))
            continue;
        if (candidate->is_version ? !history_remove(history, candidate->number, err)
                                  : !trash_remove(history, candidate->number, err))
            return false;
        if (!candidate->is_version)
            pool_collect(store);
    }
    return true;
}

bool space_make(struct history *history, int64_t bytes, struct error *err) {
    return space_check(history->store, bytes, err) &&
           free_up(history, bytes - BORROWED_MAX_BYTES, err);
}

void space_regain_reserve(struct history *history) {
    free_up(history, 0, &(struct error){0});
}
