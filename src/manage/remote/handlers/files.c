/* Reading and putting a file, and the small changes: a caption, an order, a folder. */
#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "content/captions.h"
#include "content/order.h"
#include "remote/change.h"
#include "remote/handlers/handlers.h"
#include "remote/sidecars.h"
#include "remote/upload.h"
#include "settings/settings_text.h"
#include "store/settings_merge.h"
#include "store/space.h"
#include "store/tree.h"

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
    change_update_order(change, path);
    space_regain_reserve(change->history);
}

static bool write_new_or_old(struct change *change, const char *path, const GString *text,
                             bool is_undoable) {
    return (g_file_test(path, G_FILE_TEST_EXISTS) ||
            content_allows_files(change->request, change->top, 1)) &&
           change_start(change) && change_write(change, path, text, is_undoable);
}

/* Whether the file would still have a caption if the caption file of this name were gone. */
static bool has_other_caption(const GPtrArray *names, const char *path, const char *name) {
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++)
        if (strcmp(names->pdata[i], name) != 0)
            g_ptr_array_add(others, names->pdata[i]);
    g_autoptr(captions_handle) captions = captions_index(others);
    return captions_claimed_by(captions, path);
}

static bool remove_caption(struct change *change, const char *inner, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(trash_entry_handle) entry =
        change_start(change) ? change_add_trash(change, inner, false) : NULL;
    return entry && change_move_to_trash(change, entry, inner);
}

void files_put_caption(struct change *change, const char *path) {
    struct request *request = change->request;
    const GString *text = request->body;
    if (!g_utf8_validate(text->str, (gssize)text->len, NULL) ||
        text_count_characters(text->str) > CAPTION_MAX_CHARACTERS) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                      "a caption is UTF-8 text of at most %d characters", CAPTION_MAX_CHARACTERS);
        return;
    }
    if (settings_text_has_schedule(text->str, text->len)) {
        reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                      "this caption looks like settings; write it without \"=\" and "
                      "\"[schedule]\", and give the show its dates under Dates");
        return;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = tree_file_names(folder, &change->err);
    if (!change_check(change, names))
        return;
    g_autoptr(captions_handle) captions = captions_index(names);
    g_autofree char *name = captions_place_for(captions, path),
                    *inner =
                        g_strdup_printf("%.*s%s", (int)(path_name(request->path) - request->path),
                                        request->path, name),
                    *place = content_resolve_path(request, inner, false);
    if (place && (text->len > 0 || has_other_caption(names, path, name)
                      ? write_new_or_old(change, place, text, true)
                      : remove_caption(change, inner, place)))
        change_commit(change, MHD_HTTP_OK);
}

void files_put_order(struct change *change, const char *folder) {
    struct request *request = change->request;
    g_autoptr(json_object) names = request_json(request, json_type_array);
    if (!names)
        return;
    g_autoptr(GString) text = g_string_new("");
    for (size_t i = 0; i < json_object_array_length(names); i++) {
        json_object *name = json_object_array_get_idx(names, i);
        if (!json_object_is_type(name, json_type_string) ||
            strpbrk(json_object_get_string(name), "/\r\n")) {
            reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                          "list the names in that folder, with no path");
            return;
        }
        g_string_append_printf(text, "%s\r\n", json_object_get_string(name));
    }
    g_autoptr(GPtrArray) present = tree_names(folder, &change->err);
    if (!change_check(change, present))
        return;
    const char *name = order_choose_file(present);
    g_autofree char *path = g_build_filename(folder, name ? name : ORDER_NAME, NULL),
                    *marked = order_update_marks(present, text->str, NULL);
    if (write_new_or_old(change, path, g_string_assign(text, marked), false))
        change_commit(change, MHD_HTTP_OK);
}

void files_make_folder(struct change *change, const char *path) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR) ||
        (change_start(change) &&
         change_check(change, transaction_make_folder(change->transaction, path, &change->err))))
        change_commit(change, MHD_HTTP_OK);
}
