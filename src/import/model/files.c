#include "import/model/files.h"

#include <string.h>

#include "base/file.h"

/* Windows and macOS ignore letter case, and macOS stores accents apart from their letters. */
static char *comparable(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFD);
}

static char *step_into(const struct model_files *files, const char *folder, const char *name) {
    char *exact = g_build_filename(folder, name, NULL);
    if (g_file_test(exact, G_FILE_TEST_EXISTS))
        return exact;
    g_free(exact);
    result_depend_on(files->result, folder); /* it may turn up later */
    g_autofree char *wanted = comparable(name);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *entry; listing && (entry = g_dir_read_name(listing));) {
        g_autofree char *own = comparable(entry);
        if (strcmp(own, wanted) == 0)
            return g_build_filename(folder, entry, NULL);
    }
    return NULL;
}

static char *follow(const struct model_files *files, const char *folder, char *const *parts) {
    char *path = g_strdup(folder);
    for (; path && *parts; parts++) {
        char *next = file_is_within(path, files->root) ? step_into(files, path, *parts) : NULL;
        g_free(path);
        path = next;
    }
    if (path && !(file_is_within(path, files->root) && g_file_test(path, G_FILE_TEST_IS_REGULAR)))
        g_clear_pointer(&path, g_free);
    return path;
}

/* Tries the whole path, then ever less of its beginning, then the usual folder for textures. */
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
        error_set(err, "it is missing, or outside the content folder; copy it beside the model");
    if (!bytes)
        error_prefix(err, "\"%.200s\"", name);
    return bytes;
}
