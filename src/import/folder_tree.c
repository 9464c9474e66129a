#include "import/folder_tree.h"

#include <string.h>

#include "base/file.h"
#include "flat/catalog.h"
#include "import/names.h"
#include "import/order.h"
#include "import/vfs.h"
#include "settings/typed.h"

struct walk {
    struct result *result;
    const char *root;
    GHashTable *visited; /* folders, so that a link cannot lead round in a circle */
    int file_count, folder_count;
};

/* The caller frees it. */
static char *read_order(struct walk *walk, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    struct error err;
    result_depend_on(walk->result, path);
    g_autoptr(GBytes) file = vfs_read_head(path, walk->root, ORDER_MAX_BYTES, &err);
    if (!file)
        return NULL;
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    char *text = g_malloc0(size + 1);
    memcpy(text, bytes, size);
    if (!typed_plain_text(text, size))
        result_note(walk->result, "%s: " NOT_PLAIN_TEXT, path);
    return text;
}

static GPtrArray *read_names(struct walk *walk, const char *path, struct error *err) {
    g_autoptr(GPtrArray) all = vfs_list(path, err);
    if (!all)
        return NULL;
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *order = NULL;
    for (guint i = 0; i < all->len && names->len <= 2 * CATALOG_FILES_MAX; i++) {
        if (!order && name_is(all->pdata[i], ORDER_NAME))
            order = read_order(walk, path, all->pdata[i]);
        else if (!name_is_litter(all->pdata[i]))
            g_ptr_array_add(names, g_strdup(all->pdata[i]));
    }
    order_sort(names, order);
    return names;
}

static bool is_over_limit(const struct walk *walk) {
    return walk->file_count > CATALOG_FILES_MAX || walk->folder_count > CATALOG_FILES_MAX;
}

/* Nothing in a zip can be met twice. */
static bool is_new_folder(struct walk *walk, const char *path) {
    struct stat info;
    return stat(path, &info) != 0 ||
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
        result_note(walk->result,
                    "%s: \"%.200s\" is left out, as it is a link, lies too deep or leads out of "
                    "the zip; pack the file itself",
                    path, stray);
}

static struct folder_tree *read_folder(struct walk *walk, const char *path, int depth,
                                       struct error *err);

/* A zip that holds too many files costs only itself. */
static void add_folder(struct walk *walk, struct folder_tree *tree, const char *path, int depth) {
    struct error err;
    struct walk before = *walk;
    struct folder_tree *below = read_folder(walk, path, depth, &err);
    if (below && is_over_limit(walk) && path_is_zip(path)) {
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
    g_ptr_array_add(tree->unreadable, g_strdup(path));
    result_go_without(walk->result, &err);
    result_note_about(walk->result, path, err.text);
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
    for (guint i = 0; i < names->len && !is_over_limit(walk); i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        if (leads_out(walk, inner)) {
            result_note(walk->result, "%s: " OUTSIDE_CONTENT, inner);
        } else if (vfs_kind_of(inner) != VFS_FOLDER && !path_is_zip(inner)) {
            g_ptr_array_add(tree->files, g_strdup(inner));
            walk->file_count++;
        } else if (depth == CATALOG_DEPTH_MAX) {
            result_note(walk->result, "%s: left out, as it is more than %d folders deep", inner,
                        CATALOG_DEPTH_MAX);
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
    struct walk walk = {result, path, visited, 0, 0};
    is_new_folder(&walk, path);
    struct folder_tree *tree = read_folder(&walk, path, 0, err);
    if (tree && is_over_limit(&walk)) {
        error_set(err, "it is over the limit of %d files; name a folder with fewer",
                  CATALOG_FILES_MAX);
        g_clear_pointer(&tree, folder_tree_free);
    }
    return tree;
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
