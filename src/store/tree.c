#include "store/tree.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "flat/catalog.h"
#include "import/names.h"
#include "import/order.h"

bool tree_leaves_out(const char *name) {
    return name_is_litter(name) || name_is(name, "setup.conf") || name_is(name, "password.txt") ||
           name_is(name, "authorized_keys");
}

static void clear_entry(void *entry) {
    g_free(((struct tree_entry *)entry)->path);
}

uint64_t tree_version_of(const struct stat *info) {
    const int64_t facts[] = {(int64_t)info->st_dev, (int64_t)info->st_ino, info->st_size,
                             info->st_ctim.tv_sec, info->st_ctim.tv_nsec};
    return hash_bytes(HASH_START, facts, sizeof facts);
}

static GPtrArray *read_names(const char *folder, struct error *err) {
    DIR *listing = opendir(folder);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *order = NULL;
    struct dirent *entry;
    while (listing && names->len <= 2 * CATALOG_FILES_MAX &&
           (errno = 0, entry = readdir(listing))) {
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        if (!tree_leaves_out(entry->d_name))
            g_ptr_array_add(names, g_strdup(entry->d_name));
        if (!order && name_is(entry->d_name, ORDER_NAME) && entry->d_type != DT_LNK)
            order = file_read_text(path, ORDER_MAX_BYTES, &(size_t){0}, err);
    }
    int code = errno;
    if (listing)
        closedir(listing);
    if (code && names->len <= 2 * CATALOG_FILES_MAX) {
        error_system(err, code, "cannot read %s", folder);
        return NULL;
    }
    order_sort(names, order);
    return g_steal_pointer(&names);
}

static bool add_folder(GArray *entries, const char *top, const char *inner, int depth,
                       struct error *err) {
    g_autofree char *folder = g_build_filename(top, inner, NULL);
    g_autoptr(GPtrArray) names = read_names(folder, err);
    if (!names)
        return err->code == ENOENT;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        struct stat info = {0};
        if (lstat(path, &info) != 0 && errno != ENOENT)
            return error_system(err, errno, "cannot read %s", path);
        bool is_folder = S_ISDIR(info.st_mode);
        if (!is_folder && !S_ISREG(info.st_mode))
            continue;
        struct tree_entry entry = {g_build_filename(inner, names->pdata[i], NULL),
                                   is_folder ? 0 : info.st_size, tree_version_of(&info), is_folder};
        g_array_append_val(entries, entry);
        if (entries->len > 2 * CATALOG_FILES_MAX)
            return error_set(err, "it is over the limit of %d files; take some out",
                             CATALOG_FILES_MAX);
        if (is_folder && depth == CATALOG_DEPTH_MAX)
            return error_set(err, "%s is more than %d folders deep; move it up", entry.path,
                             CATALOG_DEPTH_MAX);
        if (is_folder && !add_folder(entries, top, entry.path, depth + 1, err))
            return false;
    }
    return true;
}

GArray *tree_list(const char *top, struct error *err) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(struct tree_entry));
    g_array_set_clear_func(entries, clear_entry);
    return add_folder(entries, top, "", 0, err) ? g_steal_pointer(&entries) : NULL;
}

int tree_count(const char *top) {
    DIR *listing = opendir(top);
    int count = 0;
    for (struct dirent *entry;
         listing && count < CATALOG_FILES_MAX && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.')
            continue;
        g_autofree char *inner =
            entry->d_type == DT_DIR ? g_build_filename(top, entry->d_name, NULL) : NULL;
        count += inner ? tree_count(inner) : 1;
    }
    if (listing)
        closedir(listing);
    return count;
}

int64_t tree_bytes(const GArray *entries) {
    int64_t bytes = 0;
    for (guint i = 0; i < entries->len; i++)
        bytes += g_array_index(entries, struct tree_entry, i).bytes;
    return bytes;
}
