#include "remote/change.h"

#include <string.h>

#include "base/file.h"
#include "content/captions.h"
#include "content/settings_names.h"
#include "remote/copier.h"
#include "settings/settings.h"
#include "store/card_copies.h"
#include "store/opening.h"
#include "store/tree.h"

struct change *change_begin(struct request *request) {
    g_autoptr(change_handle) change = g_new0(struct change, 1);
    change->request = request;
    change->history = history_open(&request->remote->store, &change->err);
    if (!change_check(change, change->history))
        return NULL;
    change->transaction = transaction_begin();
    change->top = content_folder(request->remote);
    return g_steal_pointer(&change);
}

void change_end(struct change *change) {
    struct remote *remote = change->request->remote;
    bool has_forked = change->draft;
    transaction_end(change->transaction);
    draft_discard(change->draft);
    history_close(change->history);
    if (has_forked && change->request->status < MHD_HTTP_BAD_REQUEST) {
        card_copies_make_few(&remote->store);
        copier_wake(remote->copier);
    }
    g_free(change->top);
    g_free(change);
}

bool change_check(struct change *change, bool ok) {
    return ok || reply_failure(change->request, &change->err);
}

/* The very first version stays as it came from the SD card, and a copy is edited, so that "Bring
 * back" has an earlier version to restore. */
static bool fork_first_version(struct change *change) {
    struct history *history = change->history;
    change->draft = draft_create(history, &change->err);
    return change->draft &&
           draft_copy_version(change->draft, history->store, history->current, &change->err) &&
           history_push(history, change->transaction, change->draft,
                        (struct version){.from = FROM_PAGE, .source = FROM_CARD, .is_edited = true},
                        NULL, &change->err);
}

bool change_start(struct change *change) {
    const struct history *history = change->history;
    struct version current;
    if (history->store->is_in_place || change->draft)
        return true;
    if (!change_check(change,
                      version_read(history->store, history->current, &current, &change->err)))
        return false;
    if (!current.is_edited && !current.previous && strcmp(current.from, FROM_CARD) == 0)
        return change_check(change, fork_first_version(change));
    g_autofree char *mark = version_path(history->store, history->current, VERSION_EDITED);
    return change_check(change, transaction_mark(change->transaction, mark, &change->err));
}

void change_commit(struct change *change, unsigned status) {
    transaction_commit(change->transaction);
    json_object *body = json_object_new_object();
    if (change->undo) {
        json_set_count(body, "undo", change->undo);
        trash_trim(change->history);
    }
    reply_json(change->request, status, body);
}

/* ---- Folders that have gone ---- */

static bool has_settings(const char *top, const char *folder) {
    g_autofree char *path = g_build_filename(top, folder, NULL);
    return settings_name_find(path, (char[PATH_MAX]){""});
}

static bool is_remembered_with_dates(const struct store *store, const char *folder) {
    g_autoptr(GArray) entries = trash_numbers(store), versions = version_numbers_in(store->folder);
    for (guint i = 0; i < entries->len; i++) {
        g_autoptr(trash_entry_handle) entry = trash_find(store, g_array_index(entries, int, i));
        if (entry && has_settings(entry->folder, folder))
            return true;
    }
    for (guint i = 0; i < versions->len; i++) {
        g_autofree char *content =
            version_path(store, g_array_index(versions, int, i), VERSION_CONTENT);
        if (has_settings(content, folder))
            return true;
    }
    return false;
}

bool change_keeps_dates(struct change *change, const char *inner, struct dates_above before) {
    struct request *request = change->request;
    for (const char *slash = inner; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *folder = g_strndup(inner, (size_t)(slash - inner)),
                        *path = g_build_filename(change->top, folder, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS) &&
            (before.has_settings || is_remembered_with_dates(change->history->store, folder)))
            return reply_coded(
                request, MHD_HTTP_CONFLICT, "show_gone",
                "the show %s has gone, and its dates with it; bring that show back first", folder);
    }
    if (!before.has_last_day || name_is_text(inner) ||
        request_has_option(request, "dates", "any") || dates_above(change->top, inner).has_last_day)
        return true;
    return reply_coded(request, MHD_HTTP_CONFLICT, "no_last_day",
                       "%s was in a show with a last day, and would now play with none; give its "
                       "show a last day first",
                       inner);
}

/* ---- Writing ---- */

struct trash_entry *change_add_trash(struct change *change, const char *inner, bool is_replaced) {
    struct trash_entry *entry =
        trash_add(change->history, change->transaction, inner, is_replaced, &change->err);
    change->undo = change_check(change, entry) ? entry->number : 0;
    return entry;
}

bool change_move_to_trash(struct change *change, const struct trash_entry *entry,
                          const char *inner) {
    g_autofree char *from = g_build_filename(change->top, inner, NULL),
                    *to = g_build_filename(entry->folder, inner, NULL);
    return change_check(change, transaction_move(change->transaction, from, to, &change->err));
}

static bool change_write(struct change *change, const char *path, const GString *text,
                         bool is_undoable) {
    g_autofree char *keep = NULL;
    if (is_undoable && g_file_test(path, G_FILE_TEST_EXISTS)) {
        const char *inner = path + strlen(change->top) + strspn(path + strlen(change->top), "/");
        g_autoptr(trash_entry_handle) entry = change_add_trash(change, inner, true);
        if (!entry)
            return false;
        keep = g_build_filename(entry->folder, inner, NULL);
    }
    return change_check(change,
                        transaction_write(change->transaction, path, text, keep, &change->err));
}

bool change_put_text(struct change *change, const char *path, const GString *text,
                     bool is_undoable) {
    return (g_file_test(path, G_FILE_TEST_EXISTS) || !path_is_within(path, change->top) ||
            content_allows_files(change->request, change->top, 1)) &&
           change_start(change) && change_write(change, path, text, is_undoable);
}

/* Gives each owner of the caption file a copy under the owner's full name, such as a.jpg.txt, which
 * no other file can claim. */
static bool give_to_owners(struct change *change, const char *folder, const char *text,
                           const GPtrArray *owners) {
    g_autofree char *from = g_build_filename(folder, text, NULL);
    for (guint i = owners->len; i-- > 0;) {
        g_autofree char *name = captions_full_name(owners->pdata[i]),
                        *to = g_build_filename(folder, name, NULL);
        if (i == 0)
            return change_check(change,
                                transaction_move(change->transaction, from, to, &change->err));
        size_t size;
        g_autofree char *bytes = file_read_text(from, SETTINGS_MAX_BYTES, &size, &change->err);
        g_autoptr(GString) copy = bytes ? g_string_new_len(bytes, (gssize)size) : NULL;
        if (!change_check(change, copy) || !change_write(change, to, copy, false))
            return false;
    }
    return true;
}

bool change_protect_captions(struct change *change, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = tree_file_names(folder, &change->err);
    g_autoptr(captions_handle) captions = names ? captions_index(names) : NULL;
    const char *text =
        captions && name_is_playable(path) ? captions_claimed_by(captions, path) : NULL;
    const GPtrArray *owners = text ? captions_claimants(captions, text) : NULL;
    g_autofree char *first = owners ? captions_full_name(owners->pdata[0]) : NULL;
    if (!owners || captions_is_ambiguous(captions, text) || g_ascii_strcasecmp(first, text) == 0)
        return true;
    return give_to_owners(change, folder, text, owners);
}
