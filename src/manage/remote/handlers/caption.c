/* The caption of a file or of a folder. */
#include <string.h>

#include "content/captions.h"
#include "content/names.h"
#include "remote/handlers/handlers.h"
#include "remote/listing.h"
#include "settings/settings_text.h"

static bool is_caption(struct request *request) {
    const GString *text = request->body;
    if (!g_utf8_validate(text->str, (gssize)text->len, NULL) ||
        text_count_characters(text->str) > CAPTION_MAX_CHARACTERS)
        return reply_refusal(request, MHD_HTTP_BAD_REQUEST,
                             "a caption is UTF-8 text of at most %d characters",
                             CAPTION_MAX_CHARACTERS);
    return !settings_text_has_schedule(text->str, text->len) ||
           reply_coded(request, MHD_HTTP_BAD_REQUEST, "like_settings",
                       "this caption looks like settings; write it without \"=\" and "
                       "\"[schedule]\", and give the show its dates in its own settings");
}

static bool is_as_expected(struct change *change) {
    struct request *request = change->request;
    if (!request_header(request, MHD_HTTP_HEADER_IF_MATCH)[0])
        return true;
    g_autoptr(listing_handle) listing = listing_take(request->remote, &change->err);
    if (!change_check(change, listing))
        return false;
    const struct listed_file *file = g_hash_table_lookup(listing->by_path, request->path);
    return request_expects(request, file ? file->caption : NULL);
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

static char *name_for_folder(const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++)
        if (name_is(names->pdata[i], CAPTION_NAME))
            return g_strdup(names->pdata[i]);
    return g_strdup(CAPTION_NAME);
}

static bool remove_caption(struct change *change, const char *inner, const char *path) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(trash_entry_handle) entry =
        change_start(change) ? change_add_trash(change, inner, false) : NULL;
    return entry && change_move_to_trash(change, entry, inner);
}

void caption_put(struct change *change, const char *path) {
    struct request *request = change->request;
    if (!is_caption(request) || !is_as_expected(change))
        return;
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = tree_file_names(folder, &change->err);
    if (!change_check(change, names))
        return;
    g_autoptr(captions_handle) captions = captions_index(names);
    g_autofree char *name = is_folder ? name_for_folder(names) : captions_place_for(captions, path),
                    *inner = is_folder ? g_build_filename(request->path, name, NULL)
                                       : content_beside(request->path, name),
                    *place = content_resolve_path(request, inner, false);
    bool needs_file =
        request->body->len > 0 || (!is_folder && has_other_caption(names, path, name));
    if (place && (needs_file ? change_put_text(change, place, request->body, true)
                             : remove_caption(change, inner, place)))
        change_commit(change, MHD_HTTP_OK);
}
