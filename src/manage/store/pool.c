#include "store/pool.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"

char *pool_folder(const struct store *store) {
    return g_build_filename(store->folder, "pool", NULL);
}

static char *path_of(const struct store *store, struct pool_key key) {
    g_autofree char *folder = pool_folder(store);
    return g_strdup_printf("%s/%" G_GINT64_FORMAT "-%" G_GINT64_MODIFIER "x", folder, key.bytes,
                           key.digest);
}

GHashTable *pool_sizes(const struct store *store) {
    GHashTable *sizes = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    g_autofree char *folder = pool_folder(store);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        int64_t bytes = g_ascii_strtoll(name, NULL, 10);
        g_hash_table_add(sizes, g_memdup2(&bytes, sizeof bytes));
    }
    return sizes;
}

bool pool_take(const struct store *store, struct pool_key key, const char *path, bool must_verify) {
    g_autofree char *own = path_of(store, key);
    return !store->is_in_place && key.digest &&
           (!must_verify || digest_path(own, 0, NULL).hash == key.digest) && link(own, path) == 0;
}

void pool_offer(const struct store *store, struct pool_key key, const char *path) {
    if (store->is_in_place || !key.digest)
        return;
    g_autofree char *shared = g_strconcat(path, ".shared.tmp", NULL);
    if (pool_take(store, key, shared, true)) {
        (void)rename(shared, path);
        unlink(shared);
        return;
    }
    g_autofree char *folder = pool_folder(store), *own = path_of(store, key);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        mkdir(folder, 0755);
    unlink(own); /* any old file here is damaged, or has reached the limit of hard links */
    (void)!link(path, own);
}

void pool_collect(const struct store *store) {
    g_autofree char *folder = pool_folder(store);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat info;
        if (lstat(path, &info) == 0 && info.st_nlink == 1)
            unlink(path);
    }
}
