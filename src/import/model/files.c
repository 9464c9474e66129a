#include "model/files.h"

#include <string.h>

#include "content/folding.h"
#include "files/vfs.h"

/* Normalises a name for comparison. Windows and macOS ignore letter case, and macOS stores accents
 * apart from their letters. Model sites change spaces to underscores, and ".jpg" to ".jpeg". */
static char *comparable(const char *name) {
    char *folded = g_strdelimit(name_folded(name), " ", '_');
    if (g_str_has_suffix(folded, ".jpeg"))
        memcpy(folded + strlen(folded) - 2, "g", 2);
    return folded;
}

/* Maps each normalised name in a folder to the real name. Thousands of models may search the same
 * folders in one job, so the indexes are kept until the helper exits. */
static GHashTable *index_of(const char *folder) {
    static GHashTable *indexes;
    if (!indexes)
        indexes = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTable *index = g_hash_table_lookup(indexes, folder);
    if (index)
        return index;
    index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) names = vfs_list(folder, &(struct error){0});
    for (guint i = names ? names->len : 0; i-- > 0;)
        g_hash_table_replace(index, comparable(names->pdata[i]), g_strdup(names->pdata[i]));
    g_hash_table_insert(indexes, g_strdup(folder), index);
    return index;
}

static char *step_into(const struct model_files *files, const char *folder, const char *name) {
    char *exact = g_build_filename(folder, name, NULL);
    if (vfs_kind_of(exact) != VFS_NOTHING)
        return exact;
    g_free(exact);
    result_depend_on(files->result, folder); /* the file may be added later */
    g_autofree char *wanted = comparable(name);
    const char *found = g_hash_table_lookup(index_of(folder), wanted);
    return found ? g_build_filename(folder, found, NULL) : NULL;
}

static char *follow(const struct model_files *files, const char *folder, char *const *parts) {
    char *path = g_strdup(folder);
    for (; path && *parts; parts++) {
        char *next = vfs_is_within(path, files->root) ? step_into(files, path, *parts) : NULL;
        g_free(path);
        path = next;
    }
    if (path && !(vfs_is_within(path, files->root) && vfs_kind_of(path) == VFS_FILE))
        g_clear_pointer(&path, g_free);
    return path;
}

/* Tries the whole path, then drops its leading folders one by one, and then tries the usual folders
 * for textures. */
static char *search(const struct model_files *files, const char *folder, const char *name) {
    g_auto(GStrv) parts = g_strsplit_set(name, "/\\", 64);
    char *found = NULL;
    guint count = g_strv_length(parts);
    for (guint first = 0; first < count && !found; first++)
        found = follow(files, folder, parts + first);
    if (!found && count > 0)
        found = follow(files, folder, (char *[]){"textures", parts[count - 1], NULL});
    if (!found && count > 0)
        found = follow(files, folder, (char *[]){"..", "textures", parts[count - 1], NULL});
    return found;
}

char *files_find(const struct model_files *files, const char *from, const char *name) {
    g_autofree char *folder = g_path_get_dirname(from);
    g_autofree char *plain = g_strstrip(g_strdelimit(g_strdup(name), "\"", ' '));
    g_autofree char *decoded = g_uri_unescape_string(plain, NULL);
    char *found = decoded ? search(files, folder, decoded) : NULL;
    return found || (decoded && strcmp(decoded, plain) == 0) ? found : search(files, folder, plain);
}

GBytes *files_read(const struct model_files *files, const char *from, const char *name,
                   int64_t max_bytes, struct error *err) {
    g_autofree char *path = files_find(files, from, name);
    GBytes *bytes = path ? result_read_source(files->result, path, max_bytes, err) : NULL;
    if (!path)
        error_set(err, FILE_MISSING);
    if (!bytes)
        error_prefix(err, "\"%.200s\"", name);
    return bytes;
}
