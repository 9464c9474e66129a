#include "import/folder_tree.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "flat/catalog.h"

struct walk {
    struct result *result;
    const char *root;
    GHashTable *visited; /* folders, so that a link cannot lead round in a circle */
    int file_count;
};

struct name {
    char *path, *key;
};

static bool is_litter(const char *name) {
    static const char *const patterns[] = {
        ".*",          "~*",           "*~",         "thumbs.db",    "ehthumbs*.db",
        "desktop.ini", "__macosx",     "icon\r",     "$recycle.bin", "system volume information",
        "lost+found",  "found.0??",    "@eadir",     "*.tmp",        "*.part",
        "*.partial",   "*.crdownload", "*.filepart", "*.bak",        "*:zone.identifier"};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (int i = 0; i < COUNT_OF(patterns); i++)
        if (g_pattern_match_simple(patterns[i], lower))
            return true;
    return false;
}

/* "2.jpg" before "10.jpg", and "a" before "B". */
static char *natural_key(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_collate_key_for_filename(folded, -1);
}

static int by_key(const void *a, const void *b) {
    const struct name *one = a, *other = b;
    int order = strcmp(one->key, other->key);
    return order ? order : strcmp(one->path, other->path);
}

static void clear_name(void *name) {
    g_free(((struct name *)name)->path);
    g_free(((struct name *)name)->key);
}

static GArray *read_names(const char *path) {
    DIR *folder = opendir(path);
    if (!folder)
        return NULL;
    GArray *names = g_array_new(FALSE, FALSE, sizeof(struct name));
    g_array_set_clear_func(names, clear_name);
    for (const struct dirent *entry;
         names->len <= 2 * CATALOG_FILES_MAX && (entry = readdir(folder));) {
        if (is_litter(entry->d_name))
            continue;
        struct name name = {g_build_filename(path, entry->d_name, NULL),
                            natural_key(entry->d_name)};
        g_array_append_val(names, name);
    }
    closedir(folder);
    g_array_sort(names, by_key);
    return names;
}

static bool is_over_limit(const struct walk *walk) {
    return walk->file_count > CATALOG_FILES_MAX ||
           g_hash_table_size(walk->visited) > CATALOG_FILES_MAX;
}

static bool is_new_folder(struct walk *walk, const struct stat *info) {
    return g_hash_table_add(walk->visited, g_strdup_printf("%jx:%jx", (uintmax_t)info->st_dev,
                                                           (uintmax_t)info->st_ino));
}

static void note_unreadable(struct walk *walk, const char *path) {
    struct error err;
    error_system(&err, errno, "%s: cannot open it", path);
    result_go_without(walk->result, &err);
    result_note(walk->result, "%s", err.text);
}

/* NULL, with errno set, if the folder cannot be read. */
static struct folder_tree *read_folder(struct walk *walk, const char *path, int depth) {
    result_depend_on(walk->result, path);
    g_autoptr(GArray) names = read_names(path);
    if (!names)
        return NULL;
    struct folder_tree *tree = g_new(struct folder_tree, 1);
    *tree = (struct folder_tree){g_strdup(path), g_ptr_array_new_with_free_func(g_free),
                                 g_ptr_array_new_with_free_func(folder_tree_free)};
    for (guint i = 0; i < names->len && !is_over_limit(walk); i++) {
        const char *inner = g_array_index(names, struct name, i).path;
        struct stat info;
        struct folder_tree *below;
        bool is_there = lstat(inner, &info) == 0, is_link = is_there && S_ISLNK(info.st_mode);
        if (is_link)
            is_there = stat(inner, &info) == 0;
        if (is_link && is_there && !file_is_within(inner, walk->root)) {
            result_note(walk->result, "%s: " OUTSIDE_CONTENT, inner);
        } else if (!is_there || !S_ISDIR(info.st_mode)) {
            g_ptr_array_add(tree->files, g_strdup(inner));
            walk->file_count++;
        } else if (depth == CATALOG_DEPTH_MAX) {
            result_note(walk->result, "%s: left out, as it is more than %d folders deep", inner,
                        CATALOG_DEPTH_MAX);
        } else if (is_new_folder(walk, &info)) {
            if ((below = read_folder(walk, inner, depth + 1)))
                g_ptr_array_add(tree->folders, below);
            else
                note_unreadable(walk, inner);
        }
    }
    return tree;
}

struct folder_tree *folder_tree_read(struct result *result, const char *path, struct error *err) {
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {result, path, visited, 0};
    struct stat info;
    if (stat(path, &info) == 0)
        is_new_folder(&walk, &info);
    struct folder_tree *tree = read_folder(&walk, path, 0);
    if (!tree)
        error_system(err, errno, "cannot open it");
    else if (is_over_limit(&walk))
        error_set(err, "it is over the limit of %d files; name a folder with fewer",
                  CATALOG_FILES_MAX);
    else
        return tree;
    folder_tree_free(tree);
    return NULL;
}

void folder_tree_free(void *memory) {
    struct folder_tree *tree = memory;
    if (!tree)
        return;
    g_free(tree->path);
    g_ptr_array_unref(tree->files);
    g_ptr_array_unref(tree->folders);
    g_free(tree);
}
