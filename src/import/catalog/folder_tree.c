#include "catalog/folder_tree.h"

#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "catalog/catalog_texts.h"
#include "content/names.h"
#include "content/order.h"
#include "content/settings_names.h"
#include "files/limits.h"
#include "files/vfs.h"
#include "flat/catalog.h"

struct walk {
    struct result *result;
    const char *root;
    GHashTable *visited; /* folders, so that a link cannot lead round in a circle */
    int file_count, folder_count;
    int zip_depth;
    bool is_cut; /* something has been left out for the limit */
};

struct order_file {
    struct result *result;
    const char *path;
    bool has_legacy_names;
};

static void report_order_line(void *context, int line, const char *text) {
    const struct order_file *file = context;
    result_problem(file->result, (struct problem_subject){PROBLEM_ORDER, file->path, line},
                   "there is no \"%.200s\" in its folder; %s", text,
                   file->has_legacy_names && !g_str_is_ascii(text)
                       ? LEGACY_ZIP_ADVICE
                       : "correct the name, or delete the line");
}

/* Returns the text of the order list, which the caller frees, or NULL. */
static char *read_order(struct walk *walk, const char *path, const GPtrArray *names) {
    struct error err;
    result_depend_on(walk->result, path);
    g_autoptr(GBytes) file = vfs_read_head(path, walk->root, ORDER_MAX_BYTES, &err);
    if (!file && strcmp(err.text, EMPTY_FILE) != 0)
        result_problem(walk->result, ABOUT(PROBLEM_ORDER, path), "%s", err.text);
    if (!file)
        return NULL;
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
    if (!typed_plain_text(text->str, text->len)) {
        result_problem(walk->result, ABOUT(PROBLEM_ORDER, path), NOT_PLAIN_TEXT);
        return NULL;
    }
    order_find_unmatched(names, text->str, report_order_line,
                         &(struct order_file){walk->result, path, vfs_has_legacy_names(path)});
    return g_strdup(text->str);
}

static bool is_litter(struct walk *walk, const char *folder, const char *name) {
    if (name_litter(name, false) != LITTER_SET_ASIDE)
        return name_litter(name, false) == LITTER_SYSTEM;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (name_litter(name, vfs_kind_of(path) == VFS_FOLDER) == LITTER_NONE)
        return false;
    catalog_leave_out(walk->result, path,
                      "its name is that of a backup copy or an unfinished download");
    return true;
}

static GPtrArray *read_names(struct walk *walk, const char *path, struct error *err) {
    g_autoptr(GPtrArray) all = vfs_list(path, err);
    if (!all)
        return NULL;
    /* The names that were not read may include the folder's dates. */
    if (all->len > VFS_NAMES_MAX) {
        error_set(err, "it is far over the limit of %d files; name a folder with fewer",
                  CATALOG_FILES_MAX);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    const char *list_name = order_choose_file(all);
    for (guint i = 0; i < all->len; i++)
        if (all->pdata[i] != list_name && !is_litter(walk, path, all->pdata[i]))
            g_ptr_array_add(names, g_strdup(all->pdata[i]));
    g_autofree char *list_path = list_name ? g_build_filename(path, list_name, NULL) : NULL;
    g_autofree char *list = list_path ? read_order(walk, list_path, names) : NULL;
    order_sort(names, list);
    return names;
}

/* Past the limit, a folder that is already partly listed still gets its settings and captions. */
static bool is_within_limits(struct walk *walk, const char *path, bool is_folder) {
    bool is_needed = !is_folder && (name_is_text(path) || settings_name_is_likely(path, false));
    if (is_needed || (walk->file_count < CATALOG_FILES_MAX &&
                      (!is_folder || walk->folder_count < CATALOG_FILES_MAX)))
        return true;
    if (!walk->is_cut && walk->zip_depth == 0)
        result_problem(walk->result, ABOUT(PROBLEM_OVER_LIMIT, path),
                       "this and all that follows it are left out, as the content is over the "
                       "limit of %d files; take some out",
                       CATALOG_FILES_MAX);
    walk->is_cut = true;
    return false;
}

/* Only a folder on the disk can be met twice. Two zips with the same bytes may be hard links. */
static bool is_new_folder(struct walk *walk, const char *path) {
    struct stat info;
    return stat(path, &info) != 0 || !S_ISDIR(info.st_mode) ||
           g_hash_table_add(walk->visited, g_strdup_printf("%jx:%jx", (uintmax_t)info.st_dev,
                                                           (uintmax_t)info.st_ino));
}

static bool leads_out(const struct walk *walk, const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISLNK(info.st_mode) && stat(path, &info) == 0 &&
           !file_is_within(path, walk->root);
}

static struct folder_tree *new_tree(const char *path) {
    struct folder_tree *tree = g_new(struct folder_tree, 1);
    *tree = (struct folder_tree){g_strdup(path), g_ptr_array_new_with_free_func(g_free),
                                 g_ptr_array_new_with_free_func(folder_tree_free),
                                 g_ptr_array_new_with_free_func(g_free)};
    return tree;
}

static void note_stray(struct walk *walk, const char *path) {
    g_autofree char *stray = vfs_stray_in(path);
    if (stray)
        result_note(walk->result, path,
                    "\"%.200s\" is left out, as it is a link, lies too deep or leads out of the "
                    "zip; pack the file itself",
                    stray);
}

static void leave_out(struct walk *walk, struct folder_tree *tree, const char *path,
                      const char *why) {
    g_ptr_array_add(tree->unreadable, g_strdup(path));
    result_problem(walk->result, ABOUT(PROBLEM_UNPLAYABLE, path), "%s", why);
}

static struct folder_tree *read_folder(struct walk *walk, const char *path, int depth,
                                       struct error *err);

/* A zip with too many files is left out whole, and does not count against the limit. */
static void add_folder(struct walk *walk, struct folder_tree *tree, const char *path, int depth) {
    struct error err;
    struct walk before = *walk;
    bool is_zip = path_is_zip(path);
    walk->zip_depth += is_zip;
    struct folder_tree *below = read_folder(walk, path, depth, &err);
    walk->zip_depth -= is_zip;
    if (below && is_zip && walk->is_cut && !before.is_cut) {
        *walk = before;
        g_clear_pointer(&below, folder_tree_free);
        error_set(&err, "with it, the content is over the limit of %d files; make a zip with fewer",
                  CATALOG_FILES_MAX);
    }
    if (below) {
        g_ptr_array_add(tree->folders, below);
        return;
    }
    walk->file_count++;
    result_go_without(walk->result, &err);
    leave_out(walk, tree, path, err.text);
}

static struct folder_tree *read_folder(struct walk *walk, const char *path, int depth,
                                       struct error *err) {
    bool is_zip = path_is_zip(path) && vfs_kind_of(path) == VFS_FILE;
    if (is_zip)
        result_depend_on_end(walk->result, path);
    else
        result_depend_on(walk->result, path);
    g_autoptr(GPtrArray) names = read_names(walk, path, err);
    if (!names)
        return NULL;
    if (is_zip)
        note_stray(walk, path);
    struct folder_tree *tree = new_tree(path);
    walk->folder_count++;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        bool is_folder = vfs_kind_of(inner) == VFS_FOLDER || path_is_zip(inner);
        if (!is_within_limits(walk, inner, is_folder))
            continue;
        if (leads_out(walk, inner)) {
            leave_out(walk, tree, inner, OUTSIDE_CONTENT);
        } else if (!is_folder) {
            g_ptr_array_add(tree->files, g_strdup(inner));
            walk->file_count++;
        } else if (depth == CATALOG_DEPTH_MAX) {
            result_problem(walk->result, ABOUT(PROBLEM_UNPLAYABLE, inner),
                           "left out, as it is more than %d folders deep", CATALOG_DEPTH_MAX);
        } else if (is_new_folder(walk, inner)) {
            add_folder(walk, tree, inner, depth + 1);
        }
    }
    return tree;
}

struct folder_tree *folder_tree_read(struct result *result, const char *path, struct error *err) {
    if (path_is_pdf(path) && vfs_kind_of(path) == VFS_FILE) {
        struct folder_tree *alone = new_tree(path);
        g_ptr_array_add(alone->files, g_strdup(path));
        return alone;
    }
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {.result = result, .root = path, .visited = visited};
    is_new_folder(&walk, path);
    return read_folder(&walk, path, 0, err);
}

void folder_tree_free(void *memory) {
    struct folder_tree *tree = memory;
    if (!tree)
        return;
    g_free(tree->path);
    g_ptr_array_unref(tree->files);
    g_ptr_array_unref(tree->folders);
    g_ptr_array_unref(tree->unreadable);
    g_free(tree);
}
