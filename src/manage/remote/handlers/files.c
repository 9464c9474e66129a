/* Reading and putting a file, and making a folder. */
#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "remote/change.h"
#include "remote/handlers/handlers.h"
#include "remote/ordering.h"
#include "remote/sidecars.h"
#include "remote/upload.h"
#include "settings/settings_text.h"
#include "store/settings_merge.h"
#include "store/space.h"

/* A file is served as a download of no particular type, so that a script in an SVG or HTML file
 * never runs with the page's origin. */
void files_get(struct request *request) {
    g_autofree char *path = content_resolve(request, TARGET_FILE);
    if (!path)
        return;
    g_autofree char *top = content_folder(request->remote);
    struct stat info;
    struct error err;
    int fd = file_open_within(path, top, &info, &err);
    if (fd < 0) {
        reply_failure(request, &err);
        return;
    }
    reply_with(request, MHD_HTTP_OK, "application/octet-stream",
               MHD_create_response_from_fd64((uint64_t)info.st_size, fd));
    MHD_add_response_header(request->response, "Content-Disposition", "attachment");
    MHD_add_response_header(request->response, "Content-Security-Policy", "sandbox");
}

static bool add_upload(struct change *change, const char *path) {
    return change_protect_captions(change, path) &&
           change_check(change, transaction_move(change->transaction, change->request->upload->path,
                                                 path, &change->err));
}

static bool replace_by_upload(struct change *change, const char *path) {
    const struct request *request = change->request;
    g_autoptr(GPtrArray) textures = sidecars_of_models(change, path);
    g_autoptr(trash_entry_handle) entry = change_add_trash(change, request->path, true);
    g_autofree char *keep = entry ? g_build_filename(entry->folder, request->path, NULL) : NULL;
    return entry &&
           change_check(change, transaction_replace(change->transaction, request->upload->path,
                                                    path, keep, &change->err)) &&
           sidecars_remove_unused(change, textures, entry);
}

/* The main settings are checked for mistakes even when they are uploaded as a plain file. */
static bool check_if_main_settings(struct request *request, const char *path) {
    const struct store *store = &request->remote->store;
    g_autofree char *main = history_settings(store);
    if (store->settings || g_ascii_strcasecmp(main, path) != 0)
        return true;
    struct error err;
    size_t size;
    g_autofree char *text = file_read_text(request->upload->path, SETTINGS_MAX_BYTES, &size, &err),
                    *present = settings_read_present(store);
    if (!text || !typed_plain_text(text, size))
        return reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s: %s", request->path,
                             text ? NOT_PLAIN_TEXT : "it is too large; is this the right file?");
    return settings_check(text, true, request->path, (const char *const[]){present, NULL}, &err) ||
           reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s", err.text);
}

/* The content may have changed during the upload, so the checks of upload_begin_file() are
 * repeated. */
void files_put(struct change *change, const char *path) {
    struct request *request = change->request;
    const struct upload *upload = request->upload;
    if (!upload_may_take_name(request, path) || !upload_check_space(request, 0) ||
        !check_if_main_settings(request, path) ||
        (upload->had_folder && !change_keeps_dates(change, request->path, upload->dates)))
        return;
    bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    if (!change_start(change) ||
        !(is_new ? add_upload(change, path) : replace_by_upload(change, path)))
        return;
    change_commit(change, is_new ? MHD_HTTP_CREATED : MHD_HTTP_OK);
    ordering_update_mark(change, path);
    space_regain_reserve(change->history);
}

void files_make_folder(struct change *change, const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR) ||
        (change_start(change) &&
         change_check(change, transaction_make_folder(change->transaction, path, &change->err))))
        change_commit(change, MHD_HTTP_OK);
}
