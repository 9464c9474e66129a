/* Deleting, and undoing a deletion or a replacement. */
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "content/captions.h"
#include "content/names.h"
#include "remote/change.h"
#include "remote/handlers/handlers.h"
#include "remote/ordering.h"
#include "remote/sidecars.h"
#include "store/card_files.h"
#include "store/pool.h"
#include "store/tree.h"

/* ---- Deleting ---- */

void deletions_delete(struct change *change, const char *path) {
    struct request *request = change->request;
    g_autoptr(GPtrArray) textures = sidecars_of_models(change, path);
    bool takes_companions =
        request_has_option(request, "with", "caption") && !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GPtrArray) companions =
        takes_companions ? sidecars_with_caption(path, textures) : g_ptr_array_new();
    g_autoptr(trash_entry_handle) entry =
        change_start(change) ? change_add_trash(change, request->path, false) : NULL;
    bool ok = entry && change_move_to_trash(change, entry, request->path);
    for (guint i = 0; ok && i < companions->len; i++) {
        g_autofree char *inner = content_beside(request->path, companions->pdata[i]);
        ok = change_move_to_trash(change, entry, inner);
    }
    if (!ok || !sidecars_remove_unused(change, textures, entry))
        return;
    change_commit(change, MHD_HTTP_OK);
    ordering_update_mark(change, path);
}

/* ---- Undoing ---- */

static bool is_real_folder(const char *path) {
    struct stat info;
    return lstat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* A folder's dates arrive before its pictures, and a model before its textures. */
static int by_urgency(const void *one, const void *other) {
    const char *a = *(char *const *)one, *b = *(char *const *)other;
    return 2 * (name_is_text(b) - name_is_text(a)) + path_is_model(b) - path_is_model(a);
}

/* Files that are not content, such as hidden files, went to the trash with their folder. The owner
 * may still want them. */
static bool put_back_hidden_files(struct change *change, const char *from, const char *to) {
    g_autoptr(GDir) dir = g_dir_open(from, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *target = g_build_filename(to, name, NULL);
        if (lstat(target, &(struct stat){0}) != 0)
            g_ptr_array_add(names, g_strdup(name));
    }
    return names->len == 0 || change_check(change, transaction_move_all(change->transaction, from,
                                                                        to, names, &change->err));
}

/* A folder goes back in one step, unless a folder of that name exists. The two are then merged. */
static bool put_back(struct change *change, const struct trash_entry *entry, const char *inner) {
    g_autofree char *from = g_build_filename(entry->folder, inner, NULL),
                    *to = inner[0]
                              ? content_resolve_path(change->request, inner, is_real_folder(from))
                              : g_strdup(change->top);
    if (!to)
        return false;
    if (!g_file_test(to, G_FILE_TEST_EXISTS))
        return change_check(change, transaction_move(change->transaction, from, to, &change->err));
    if (!is_real_folder(from) || !g_file_test(to, G_FILE_TEST_IS_DIR))
        return reply_coded(change->request, MHD_HTTP_CONFLICT, "name_taken",
                           "there is another %s now; delete that first", inner);
    g_autoptr(GPtrArray) names = tree_names(from, &change->err);
    if (!change_check(change, names))
        return false;
    g_ptr_array_sort(names, by_urgency);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *deeper = g_build_filename(inner, names->pdata[i], NULL);
        if (!put_back(change, entry, deeper))
            return false;
    }
    return !inner[0] || put_back_hidden_files(change, from, to);
}

/* Another picture with the same name but for the extension may have arrived since. The restored
 * file's caption then gets the file's full name. */
static bool rename_own_caption(struct change *change, const char *kept, const char *path) {
    g_autofree char *old = sidecars_own_caption(kept, NULL), *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) names = old ? tree_file_names(folder, &change->err) : NULL;
    if (!names)
        return true;
    g_autoptr(captions_handle) captions = captions_index(names);
    g_autofree char *usual = captions_place_for(captions, path), *full = captions_full_name(path),
                    *from = content_beside(kept, old), *to = content_beside(kept, full);
    return strcmp(usual, full) != 0 || g_ascii_strcasecmp(old, full) == 0 ||
           change_check(change, transaction_move(change->transaction, from, to, &change->err));
}

/* Undoes a replacement. The newer file goes to the trash, so that this can be undone too. */
static bool swap(struct change *change, const struct trash_entry *entry, const char *kept,
                 const char *path) {
    bool has_sidecars = tree_count(entry->folder) > 1;
    g_autoptr(GPtrArray) textures = sidecars_of_models(change, path);
    g_autoptr(trash_entry_handle) newer = change_add_trash(change, entry->path, true);
    g_autofree char *keep = newer ? g_build_filename(newer->folder, entry->path, NULL) : NULL;
    return newer &&
           change_check(change,
                        transaction_replace(change->transaction, kept, path, keep, &change->err)) &&
           (!has_sidecars || put_back(change, entry, "")) &&
           sidecars_remove_unused(change, textures, newer);
}

static bool undo(struct change *change, struct trash_entry *entry, const char *path) {
    const struct store *store = change->history->store;
    bool is_swap = entry->is_replaced && g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if ((!is_swap &&
         !content_allows_files(change->request, change->top, tree_count(entry->folder))) ||
        !change_keeps_dates(change, entry->path, entry->dates) ||
        !change_check(change, trash_fetch(change->history, entry, &change->err)) ||
        !change_start(change))
        return false;
    g_autofree char *kept = g_build_filename(entry->folder, entry->path, NULL),
                    *content = version_path(store, change->history->current, VERSION_CONTENT);
    if (!store->is_in_place &&
        !change_check(change, card_files_allow_links(store, content, &change->err)))
        return false;
    if (is_swap)
        return swap(change, entry, kept, path);
    bool is_free = !g_file_test(path, G_FILE_TEST_EXISTS);
    return (!is_free ||
            (change_protect_captions(change, path) && rename_own_caption(change, kept, path))) &&
           put_back(change, entry, "");
}

static bool move_within(struct change *change, const struct trash_entry *entry, const char *from,
                        const char *to) {
    g_autofree char *source = g_build_filename(entry->folder, from, NULL),
                    *target = g_build_filename(entry->folder, to, NULL);
    return strcmp(from, to) == 0 ||
           change_check(change,
                        transaction_move(change->transaction, source, target, &change->err));
}

/* Moves the entry's file, with all that lies beside it, so that it goes back to the path to. */
static bool move_file_within(struct change *change, const struct trash_entry *entry,
                             const char *to) {
    g_autofree char *kept = g_build_filename(entry->folder, entry->path, NULL),
                    *folder = g_path_get_dirname(kept);
    g_autoptr(GPtrArray) names = tree_names(folder, &change->err), none = g_ptr_array_new(),
                         own = sidecars_with_caption(kept, none);
    bool ok = change_check(change, names);
    for (guint i = 0; ok && i < names->len; i++) {
        const char *name = names->pdata[i];
        bool is_file = strcmp(name, path_name(kept)) == 0;
        g_autofree char *new_name = g_ptr_array_find_with_equal_func(own, name, g_str_equal, NULL)
                                        ? sidecars_name_after_move(name, kept, to)
                                        : g_strdup(is_file ? path_name(to) : name),
                        *from = content_beside(entry->path, name),
                        *target = content_beside(to, new_name);
        ok = move_within(change, entry, from, target);
    }
    return ok;
}

/* The client has chosen the new place, so the dates of the old place no longer matter. */
static bool redirect(struct change *change, struct trash_entry *entry, const char *to) {
    struct request *request = change->request;
    if (!change_check(change, trash_fetch(change->history, entry, &change->err)))
        return false;
    g_autofree char *kept = g_build_filename(entry->folder, entry->path, NULL),
                    *old_folder = g_path_get_dirname(kept),
                    *path = content_resolve_path(request, to, is_real_folder(kept)),
                    *above = path ? g_path_get_dirname(path) : NULL;
    if (!path)
        return false;
    if (g_file_test(path, G_FILE_TEST_EXISTS) || !g_file_test(above, G_FILE_TEST_IS_DIR))
        return reply_coded(request, MHD_HTTP_CONFLICT, "name_taken",
                           "%s is taken, or its folder has gone", to);
    if (!(is_real_folder(kept) ? move_within(change, entry, entry->path, to)
                               : move_file_within(change, entry, to)))
        return false;
    /* An empty folder that went back would be a show without its dates. */
    while (strcmp(old_folder, entry->folder) != 0 && rmdir(old_folder) == 0)
        *strrchr(old_folder, '/') = '\0';
    g_free(entry->path);
    entry->path = g_strdup(to);
    entry->dates = (struct dates_above){0};
    return true;
}

static struct trash_entry *find_entry(struct request *request) {
    struct trash_entry *entry = trash_find(&request->remote->store, content_number_in(request, ""));
    if (!entry)
        reply_refusal(request, MHD_HTTP_NOT_FOUND,
                      "that has been undone already, or is no longer kept");
    return entry;
}

void deletions_undo(struct change *change, const char *) {
    struct request *request = change->request;
    g_autoptr(trash_entry_handle) entry = find_entry(request);
    g_autofree char *to = g_uri_unescape_string(request_option(request, "to"), NULL);
    if (entry && request_option(request, "to")[0] && !redirect(change, entry, to ? to : ""))
        return;
    g_autofree char *path = entry ? content_resolve_path(request, entry->path, true) : NULL;
    if (!path || !undo(change, entry, path))
        return;
    change_commit(change, MHD_HTTP_OK);
    trash_remove(change->history, entry->number, &change->err); /* only folders are left in it */
    ordering_update_mark(change, path);
}

/* ---- The trash ---- */

void deletions_list(struct request *request) {
    const struct store *store = &request->remote->store;
    g_autoptr(GArray) numbers = trash_numbers(store);
    json_object *list = json_object_new_array();
    for (guint i = numbers->len; i-- > 0;) {
        g_autoptr(trash_entry_handle) entry = trash_find(store, g_array_index(numbers, int, i));
        if (!entry)
            continue;
        g_autofree char *kept = g_build_filename(entry->folder, entry->path, NULL);
        json_object *row = json_append_object(list);
        json_set_count(row, "id", entry->number);
        json_set_count(row, "undo", entry->number);
        json_set_text(row, "path", entry->path);
        json_set_text(row, "action", entry->is_replaced ? "replaced" : "deleted");
        json_set_flag(row, "folder", is_real_folder(kept));
        json_set_count(row, "files", tree_count(entry->folder));
        if (entry->time_s)
            json_set_count(row, "time", entry->time_s);
    }
    reply_json(request, MHD_HTTP_OK, list);
}

static void finish_removal(struct change *change, bool ok) {
    pool_collect(change->history->store);
    if (change_check(change, ok))
        reply_done(change->request);
}

void deletions_remove(struct change *change, const char *) {
    g_autoptr(trash_entry_handle) entry = find_entry(change->request);
    if (entry)
        finish_removal(change, trash_remove(change->history, entry->number, &change->err));
}

void deletions_remove_all(struct change *change, const char *) {
    g_autoptr(GArray) numbers = trash_numbers(change->history->store);
    bool ok = true;
    for (guint i = 0; ok && i < numbers->len; i++)
        ok = trash_remove(change->history, g_array_index(numbers, int, i), &change->err);
    finish_removal(change, ok);
}
