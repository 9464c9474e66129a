#include "import/listing.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "flat/catalog.h"

struct walk {
    struct result *result;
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

/* NULL, with errno set, if the folder cannot be read. */
static struct listing *read_folder(struct walk *walk, const char *path, int depth) {
    result_depend_on(walk->result, path);
    g_autoptr(GArray) names = read_names(path);
    if (!names)
        return NULL;
    struct listing *listing = g_new(struct listing, 1);
    *listing = (struct listing){g_strdup(path), g_ptr_array_new_with_free_func(g_free),
                                g_ptr_array_new_with_free_func(listing_free)};
    for (guint i = 0; i < names->len && !is_over_limit(walk); i++) {
        const char *inner = g_array_index(names, struct name, i).path;
        struct stat info;
        struct listing *below;
        if (stat(inner, &info) != 0 || !S_ISDIR(info.st_mode)) {
            g_ptr_array_add(listing->files, g_strdup(inner));
            walk->file_count++;
        } else if (depth == CATALOG_DEPTH_MAX) {
            result_note(walk->result, "%s: left out, as it is more than %d folders deep", inner,
                        CATALOG_DEPTH_MAX);
        } else if (is_new_folder(walk, &info)) {
            if ((below = read_folder(walk, inner, depth + 1)))
                g_ptr_array_add(listing->folders, below);
            else
                result_note(walk->result, "%s: cannot open it: %s", inner, strerror(errno));
        }
    }
    return listing;
}

struct listing *listing_read(struct result *result, const char *path, struct error *err) {
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {result, visited, 0};
    struct stat info;
    if (stat(path, &info) == 0)
        is_new_folder(&walk, &info);
    struct listing *listing = read_folder(&walk, path, 0);
    if (!listing)
        error_system(err, errno, "cannot open it");
    else if (is_over_limit(&walk))
        error_set(err, "it is over the limit of %d files; name a folder with fewer",
                  CATALOG_FILES_MAX);
    else
        return listing;
    listing_free(listing);
    return NULL;
}

void listing_free(void *memory) {
    struct listing *listing = memory;
    if (!listing)
        return;
    g_free(listing->path);
    g_ptr_array_unref(listing->files);
    g_ptr_array_unref(listing->folders);
    g_free(listing);
}
