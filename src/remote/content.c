#include "remote/content.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "flat/catalog.h"
#include "import/names.h"

#define PATH_MAX_BYTES 1000

char *content_folder(const struct remote *remote) {
    return remote->deliveries ? deliveries_find_showing(remote->deliveries, remote->content)
                              : g_strdup(remote->content);
}

char *content_find_typed(const char *folder, const char *wanted) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autofree char *found = NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name_is(name, wanted) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
            (!found || strlen(path) < strlen(found))) {
            g_free(found);
            found = g_steal_pointer(&path);
        }
    }
    return found ? g_steal_pointer(&found) : g_build_filename(folder, wanted, NULL);
}

char *content_settings(const struct remote *remote, const char *inner) {
    if (remote->settings && !inner[0])
        return g_strdup(remote->settings);
    g_autofree char *top = content_folder(remote), *folder = g_build_filename(top, inner, NULL);
    return content_find_typed(folder, SETTINGS_NAME);
}

const char *content_disk(const struct remote *remote) {
    return remote->deliveries ? remote->deliveries : remote->content;
}

/* Returns NULL if there is nothing wrong with it. */
static const char *fault_of_name(const char *name) {
    if (!name[0] || strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strchr(name, '\\'))
        return "name a file by its path down from the content folder, such as sale/a.jpg";
    if (!text_is_printable(name))
        return "a name must be UTF-8, with no control character";
    if (strlen(name) > NAME_MAX)
        return "a name has at most 255 bytes; shorten it";
    return tree_leaves_out(name) ? "a hidden, temporary or set-up file is not content; rename it"
                                 : NULL;
}

static const char *fault_of_path(const struct remote *remote, const char *top, const char *inner) {
    g_auto(GStrv) names = g_strsplit(inner, "/", -1);
    if (!names[0])
        return fault_of_name("");
    if (strlen(inner) > PATH_MAX_BYTES || g_strv_length(names) > CATALOG_DEPTH_MAX)
        return "a path has at most 1000 bytes and 16 names; shorten it";
    g_autoptr(GString) path = g_string_new(top);
    for (char **name = names; *name; name++) {
        if (fault_of_name(*name))
            return fault_of_name(*name);
        g_string_append_printf(path, "/%s", *name);
        if (g_file_test(path->str, G_FILE_TEST_IS_SYMLINK))
            return "that is a link, and links are not followed";
        if (file_is_same(path->str, remote->setup_path) || file_is_same(path->str, remote->state))
            return "that belongs to kmspin-remote; move it out of the content folder";
    }
    return NULL;
}

char *content_resolve(struct request *request) {
    g_autofree char *top = content_folder(request->remote);
    const char *fault = fault_of_path(request->remote, top, request->path);
    if (!fault)
        return g_build_filename(top, request->path, NULL);
    reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s", fault);
    return NULL;
}

char *content_resolve_existing(struct request *request, GFileTest kind) {
    g_autofree char *path = content_resolve(request);
    if (!path || g_file_test(path, kind))
        return g_steal_pointer(&path);
    reply_refusal(request, MHD_HTTP_NOT_FOUND, "there is no %s named %s",
                  kind == G_FILE_TEST_IS_DIR ? "folder" : "file", request->path);
    return NULL;
}

char *content_resolve_folder(struct request *request) {
    return request->path[0] ? content_resolve_existing(request, G_FILE_TEST_IS_DIR)
                            : content_folder(request->remote);
}

struct change *change_begin(struct request *request) {
    struct remote *remote = request->remote;
    g_mutex_lock(&remote->change_lock);
    g_autoptr(change_handle) change = alloc_zeroed(1, sizeof *change);
    change->remote = remote;
    struct error err;
    if (!remote->deliveries ||
        ((change->deliveries = deliveries_open(remote->deliveries, remote->content, &err)) &&
         deliveries_make_own(change->deliveries, FROM_PAGE, &err)))
        return g_steal_pointer(&change);
    error_prefix(&err, "the show has to be copied before it can be changed");
    reply_failure(request, &err);
    return NULL;
}

void change_end(struct change *change) {
    deliveries_close(change->deliveries);
    g_mutex_unlock(&change->remote->change_lock);
    g_free(change);
}

void content_remove_leftovers(const struct remote *remote) {
    g_autoptr(GDir) listing = g_dir_open(content_disk(remote), 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(content_disk(remote), name, NULL);
        if (g_str_has_prefix(name, HIDDEN_PREFIX "upload-"))
            unlink(path);
    }
}
