#include "store/tree.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "content/order.h"
#include "flat/catalog.h"
#include "store/durable.h"

#define ENTRIES_MAX (2 * CATALOG_FILES_MAX)

bool tree_leaves_out(const char *name, bool is_folder) {
    return name_litter(name, is_folder) != LITTER_NONE || name_is_secret(name);
}

bool tree_follows(const char *path, const char *top) {
    char target[PATH_MAX];
    return realpath(path, target) && !name_is_secret(path_name(target)) &&
           file_is_within(target, top);
}

static void clear_entry(void *entry) {
    g_free(((struct tree_entry *)entry)->path);
}

uint64_t tree_version_of(const struct stat *info) {
    const int64_t facts[] = {(int64_t)info->st_dev, (int64_t)info->st_ino, info->st_size};
    return hash_bytes(tree_stamp_of(info), facts, sizeof facts);
}

uint64_t tree_stamp_of(const struct stat *info) {
    const int64_t times[] = {info->st_mtim.tv_sec, info->st_mtim.tv_nsec, info->st_ctim.tv_sec,
                             info->st_ctim.tv_nsec};
    return hash_bytes(HASH_START, times, sizeof times);
}

static bool is_folder_entry(DIR *listing, const struct dirent *entry) {
    struct stat info;
    if (entry->d_type != DT_UNKNOWN && entry->d_type != DT_LNK)
        return entry->d_type == DT_DIR;
    return fstatat(dirfd(listing), entry->d_name, &info, 0) == 0 && S_ISDIR(info.st_mode);
}

static GPtrArray *read_names(const char *folder, bool with_folders, struct error *err) {
    DIR *listing = opendir(folder);
    if (!listing) {
        error_system(err, errno, "cannot read %s", folder);
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    int code = 0;
    while (names->len <= ENTRIES_MAX) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        code = entry ? 0 : errno;
        if (!entry)
            break;
        if (!with_folders && is_folder_entry(listing, entry))
            continue;
        /* For most names it does not matter whether they are folders, which saves a stat(). */
        if (!tree_leaves_out(entry->d_name, false) ||
            !tree_leaves_out(entry->d_name, is_folder_entry(listing, entry)))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    }
    closedir(listing);
    if (code)
        error_system(err, code, "cannot read %s", folder);
    return code ? NULL : g_steal_pointer(&names);
}

GPtrArray *tree_names(const char *folder, struct error *err) {
    return read_names(folder, true, err);
}

GPtrArray *tree_file_names(const char *folder, struct error *err) {
    return read_names(folder, false, err);
}

struct walk {
    const char *top;
    GArray *entries;
    GHashTable *linked; /* the folders that links have led to, so that a loop of links ends */
};

static void put_in_order(const struct walk *walk, const char *folder, GPtrArray *names) {
    const char *name = order_choose_file(names);
    g_autofree char *path = name ? g_build_filename(folder, name, NULL) : NULL;
    g_autofree char *list =
        path && file_is_within(path, walk->top)
            ? file_read_text(path, ORDER_MAX_BYTES, &(size_t){0}, &(struct error){0})
            : NULL;
    order_sort(names, list);
}

/* A link to a folder is followed only if the folder is hidden, and only once. Any other folder is
 * listed under its own name. */
static bool leads_to_new_folder(struct walk *walk, const char *path) {
    char target[PATH_MAX], top[PATH_MAX];
    return realpath(path, target) && realpath(walk->top, top) && path_is_within(target, top) &&
           strstr(target + strlen(top), "/.") && g_hash_table_add(walk->linked, g_strdup(target));
}

static bool follow(struct walk *walk, const char *path, struct stat *info) {
    return tree_follows(path, walk->top) && stat(path, info) == 0 &&
           (!S_ISDIR(info->st_mode) || leads_to_new_folder(walk, path));
}

static bool add_folder(struct walk *walk, const char *inner, int depth, struct error *err) {
    g_autofree char *folder = g_build_filename(walk->top, inner, NULL);
    g_autoptr(GPtrArray) names = tree_names(folder, err);
    if (!names)
        return err->code == ENOENT;
    put_in_order(walk, folder, names);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat info = {0};
        if (lstat(path, &info) != 0 && errno != ENOENT)
            return error_system(err, errno, "cannot read %s", path);
        if (S_ISLNK(info.st_mode) && !follow(walk, path, &info))
            continue;
        bool is_folder = S_ISDIR(info.st_mode);
        if (!is_folder && !S_ISREG(info.st_mode))
            continue;
        struct tree_entry entry = {g_build_filename(inner, names->pdata[i], NULL),
                                   is_folder ? 0 : info.st_size, tree_version_of(&info),
                                   tree_stamp_of(&info), is_folder};
        g_array_append_val(walk->entries, entry);
        if (walk->entries->len > ENTRIES_MAX)
            return error_set(err, "it is over the limit of %d files; take some out",
                             CATALOG_FILES_MAX);
        if (is_folder && depth == CATALOG_DEPTH_MAX)
            return error_set(err, "%s is more than %d folders deep; move it up", entry.path,
                             CATALOG_DEPTH_MAX);
        if (is_folder && !add_folder(walk, entry.path, depth + 1, err))
            return false;
    }
    return true;
}

GArray *tree_list(const char *top, struct error *err) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct tree_entry));
    g_autoptr(GHashTable) linked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_set_clear_func(entries, clear_entry);
    return add_folder(&(struct walk){top, entries, linked}, "", 0, err) ? g_steal_pointer(&entries)
                                                                        : NULL;
}

int tree_count(const char *top) {
    DIR *listing = opendir(top);
    int count = 0;
    for (struct dirent *entry;
         listing && count <= CATALOG_FILES_MAX && (entry = readdir(listing));) {
        if (tree_leaves_out(entry->d_name, entry->d_type == DT_DIR))
            continue;
        g_autofree char *inner =
            entry->d_type == DT_DIR ? g_build_filename(top, entry->d_name, NULL) : NULL;
        count += inner ? tree_count(inner) : 1;
    }
    if (listing)
        closedir(listing);
    return count;
}

/* A symbolic link is shared as it is. A file is copied if it cannot have another hard link; ext4
 * allows 65,000. */
static bool share_file(const char *from, const char *to, const struct stat *info,
                       struct error *err) {
    if (link(from, to) == 0)
        return true;
    if (errno != EMLINK && errno != EPERM)
        return error_system(err, errno, "cannot save %s", to);
    g_autofree char *target = g_file_read_link(from, NULL);
    if (target)
        return symlink(target, to) == 0 || error_system(err, errno, "cannot save %s", to);
    return durable_copy(from, to, info->st_size, NULL, NULL, err);
}

bool tree_share(const char *from, const char *to, struct error *err) {
    g_autoptr(GPtrArray) names = tree_names(from, err);
    bool ok = names && (mkdir(to, 0755) == 0 || error_system(err, errno, "cannot save %s", to));
    for (guint i = 0; ok && i < names->len; i++) {
        g_autofree char *source = g_build_filename(from, names->pdata[i], NULL),
                        *target = g_build_filename(to, names->pdata[i], NULL);
        struct stat info;
        if (lstat(source, &info) != 0)
            ok = error_system(err, errno, "cannot read %s", source);
        else if (S_ISDIR(info.st_mode))
            ok = tree_share(source, target, err);
        else
            ok = share_file(source, target, &info, err);
    }
    return ok;
}

bool tree_visit_links(const char *folder, tree_link_fn *visit, void *context) {
    g_autoptr(GPtrArray) names = tree_names(folder, &(struct error){0});
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        g_autofree char *target = g_file_read_link(path, NULL);
        if (!(target ? visit(context, path, target) : tree_visit_links(path, visit, context)))
            return false;
    }
    return true;
}
