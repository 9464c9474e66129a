#include "remote/content.h"

#include <string.h>

#include "base/file.h"
#include "content/settings_names.h"
#include "flat/catalog.h"
#include "store/in_place.h"
#include "store/tree.h"

#define PATH_MAX_BYTES 1000

char *content_folder(const struct remote *remote) {
    return history_content(&remote->store);
}

int content_version(const struct remote *remote) {
    const struct store *store = &remote->store;
    return MAX_OF(store->is_in_place ? in_place_current(store) : history_linked_version(store), 1);
}

char *content_folder_of(const char *inner) {
    const char *slash = strrchr(inner, '/');
    return g_strndup(inner, slash ? (size_t)(slash - inner) : 0);
}

char *content_beside(const char *path, const char *name) {
    return g_strdup_printf("%.*s%s", (int)(path_name(path) - path), path, name);
}

char *content_settings(const struct remote *remote, const char *inner) {
    if (remote->store.settings && !inner[0])
        return g_strdup(remote->store.settings);
    g_autofree char *top = content_folder(remote), *folder = g_build_filename(top, inner, NULL);
    char path[PATH_MAX];
    settings_name_find(folder, path);
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK) && !tree_follows(path, top))
        return NULL;
    return g_strdup(path);
}

const char *content_disk(const struct remote *remote) {
    return remote->store.is_in_place ? remote->store.content : remote->store.folder;
}

/* Returns why a request may not use this name, or NULL if it may. */
static const char *fault_of_name(const char *name, bool is_folder) {
    if (!name[0] || strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strchr(name, '\\'))
        return "name a file by its path down from the content folder, such as sale/a.jpg";
    if (!text_is_printable(name))
        return "a name must be UTF-8, with no control character";
    if (strlen(name) > NAME_MAX)
        return "a name has at most 255 bytes; shorten it";
    return tree_leaves_out(name, is_folder)
               ? "a file with this name is taken for a hidden, temporary or set-up file, and is "
                 "never shown; rename it"
               : NULL;
}

static const char *fault_of_path(const struct remote *remote, const char *top, const char *inner,
                                 bool is_folder) {
    g_auto(GStrv) names = g_strsplit(inner, "/", -1);
    if (!names[0])
        return fault_of_name("", false);
    if (strlen(inner) > PATH_MAX_BYTES || g_strv_length(names) > CATALOG_DEPTH_MAX)
        return "a path has at most 1000 bytes and 16 levels; shorten it";
    g_autoptr(GString) path = g_string_new(top);
    for (char **name = names; *name; name++) {
        g_string_append_printf(path, "/%s", *name);
        const char *fault = fault_of_name(*name, is_folder || name[1] ||
                                                     g_file_test(path->str, G_FILE_TEST_IS_DIR));
        if (fault)
            return fault;
        if (g_file_test(path->str, G_FILE_TEST_IS_SYMLINK) && !tree_follows(path->str, top))
            return "the path has a link that leads out of the content, so it is not followed";
        if (file_is_same(path->str, remote->store.setup) || file_is_same(path->str, remote->state))
            return "that file or folder belongs to kmspin-remote; move it out of the content "
                   "folder";
    }
    return NULL;
}

char *content_resolve_path(struct request *request, const char *inner, bool is_folder) {
    g_autofree char *top = content_folder(request->remote);
    const char *fault = fault_of_path(request->remote, top, inner, is_folder);
    if (!fault)
        return g_build_filename(top, inner, NULL);
    reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s", fault);
    return NULL;
}

char *content_resolve(struct request *request, enum target target) {
    static const GFileTest tests[] = {[TARGET_FILE] = G_FILE_TEST_IS_REGULAR,
                                      [TARGET_FOLDER] = G_FILE_TEST_IS_DIR,
                                      [TARGET_FILE_OR_FOLDER] = G_FILE_TEST_EXISTS,
                                      [TARGET_FILE_OR_SHOW] = G_FILE_TEST_EXISTS};
    if (target == TARGET_NONE ||
        ((target == TARGET_FOLDER || target == TARGET_FILE_OR_SHOW) && !request->path[0]))
        return content_folder(request->remote);
    if (target == TARGET_NEW_FILE || target == TARGET_NEW_FOLDER)
        return content_resolve_path(request, request->path, target == TARGET_NEW_FOLDER);
    g_autofree char *path = content_resolve_path(request, request->path, false);
    if (!path || g_file_test(path, tests[target]))
        return g_steal_pointer(&path);
    reply_refusal(request, MHD_HTTP_NOT_FOUND, "there is no %s named %s",
                  target == TARGET_FOLDER ? "folder" : "file", request->path);
    return NULL;
}

bool content_allows_files(struct request *request, const char *top, int count) {
    return tree_count(top) + count <= CATALOG_FILES_MAX ||
           reply_refusal(request, MHD_HTTP_INSUFFICIENT_STORAGE,
                         "the content is at its limit of %d files; delete some first",
                         CATALOG_FILES_MAX);
}

int content_number_in(const struct request *request, const char *ending) {
    size_t digits = strspn(request->path, "0123456789");
    return digits < 10 && strcmp(request->path + digits, ending) == 0
               ? (int)g_ascii_strtoll(request->path, NULL, 10)
               : 0;
}
