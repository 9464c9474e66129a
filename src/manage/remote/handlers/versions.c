/* The history: listing versions, restoring them or a backup, and removing them. */
#include <errno.h>

#include "remote/content.h"
#include "remote/handlers/handlers.h"
#include "remote/upload.h"
#include "store/intake.h"
#include "store/opening.h"
#include "store/restore.h"
#include "store/space.h"

static void describe(json_object *row, const struct version *version, bool is_current) {
    json_set_count(row, "id", version->number);
    json_set_text(row, "from", version->from);
    json_set_flag(row, "current", is_current);
    json_set_flag(row, "protected", version->is_edited);
    if (version->time_s)
        json_set_count(row, "time", version->time_s);
    if (version->restored_from)
        json_set_count(row, "restored_from", version->restored_from);
    json_set_count(row, "files", version->files);
    json_set_count(row, "bytes", version->bytes);
    json_set_count(row, "missing", version->missing);
    json_object *names = json_set_array(row, "names");
    for (int i = 0; i < VERSION_NAMES_MAX && version->names[i][0]; i++)
        json_object_array_add(names, json_text(version->names[i]));
}

/* Content that has never been replaced has no record yet. It is the first version. */
static void add_current(json_object *list, const struct store *store, int number) {
    struct version version;
    if (!version_read(store, number, &version, &(struct error){0})) {
        version = (struct version){.number = number, .is_edited = store->is_in_place};
        text_format(version.from, sizeof version.from, "%s",
                    store->is_in_place ? FROM_FOLDER : FROM_CARD);
    }
    g_autofree char *content = history_content(store);
    version_count(&version, content);
    describe(json_append_object(list), &version, true);
}

/* This takes no lock, so that it need not wait for a change in progress. */
void versions_list(struct request *request) {
    const struct store *store = &request->remote->store;
    int current = content_version(request->remote);
    g_autoptr(GArray) numbers = version_numbers_in(store->folder);
    json_object *list = json_object_new_array();
    bool has_current = false;
    for (guint i = numbers->len; i-- > 0;) {
        int number = g_array_index(numbers, int, i);
        struct version version;
        has_current |= number == current;
        if (number == current)
            add_current(list, store, number);
        else if (!version_has(store, number, VERSION_PENDING) &&
                 version_read(store, number, &version, &(struct error){0}))
            describe(json_append_object(list), &version, false);
    }
    if (!has_current)
        add_current(list, store, current);
    reply_json(request, MHD_HTTP_OK, list);
}

static void reply_version(struct request *request, const struct history *history) {
    json_object *body = json_object_new_object();
    json_set_count(body, "id", history->current);
    reply_json(request, MHD_HTTP_OK, body);
}

static bool is_kept(struct change *change, int number) {
    const struct history *history = change->history;
    return number == history->current || (number && version_has(history->store, number, NULL)) ||
           reply_refusal(change->request, MHD_HTTP_NOT_FOUND,
                         "there is no such version, or it is no longer kept");
}

static void restore(struct change *change, int number) {
    if (change_check(change, restore_version(change->history, number, &change->err)))
        reply_version(change->request, change->history);
}

void versions_restore(struct change *change, const char *) {
    int number = content_number_in(change->request, "/restore");
    if (is_kept(change, number))
        restore(change, number);
}

void versions_bring_back(struct change *change, const char *) {
    int number = restore_find_previous(change->history->store);
    if (number)
        restore(change, number);
    else
        reply_refusal(
            change->request, MHD_HTTP_NOT_FOUND,
            "the previous version is not kept; any other earlier versions are under History");
}

void versions_remove(struct change *change, const char *) {
    int number = content_number_in(change->request, "");
    if (!is_kept(change, number))
        return;
    if (number == change->history->current)
        reply_refusal(change->request, MHD_HTTP_CONFLICT,
                      "that version is on the screen; restore another version first");
    else if (change_check(change, history_remove(change->history, number, &change->err)))
        reply_done(change->request);
}

static bool take_backup(struct request *request, struct error *err) {
    const struct store *store = &request->remote->store;
    g_autoptr(source_handle) backup = source_open_backup(request->upload->path, err);
    g_autoptr(draft_handle) draft =
        backup && restore_check_backup(backup, err) ? history_start_draft(store, err) : NULL;
    if (!draft || !intake_copy(&(struct intake){store, backup, draft, NULL}, err))
        return false;
    g_autoptr(history_handle) history = history_open(store, err);
    if (!history || !restore_backup(history, backup, draft, NULL, err))
        return false;
    g_clear_pointer(&backup, source_close);
    upload_end(request); /* so that nothing is removed to make space for the zip */
    space_regain_reserve(history);
    reply_version(request, history);
    return true;
}

void versions_restore_backup(struct request *request) {
    struct error err;
    if (!upload_complete(request) || take_backup(request, &err))
        return;
    pool_collect(&request->remote->store);
    if (err.code == EBADMSG)
        reply_refusal(request, MHD_HTTP_BAD_REQUEST, "%s. The show is as it was", err.text);
    else if (err.code == ENOSPC && !request->remote->store.is_in_place)
        reply_refusal(
            request, MHD_HTTP_INSUFFICIENT_STORAGE,
            "there is not enough space for both the zip and its files; bring the backup on a USB "
            "stick, remove earlier versions under History, or unpack the zip onto the SD card");
    else
        reply_failure(request, &err);
}

void versions_get_storage(struct request *request) {
    const struct store *store = &request->remote->store;
    json_object *body = json_object_new_object();
    int64_t free_bytes = space_most_bytes(store);
    json_set_text(body, "name", g_get_host_name());
    json_set_count(body, "free_bytes", MAX_OF(free_bytes, 0));
    json_set_count(body, "file_max_bytes", UPLOAD_MAX_BYTES);
    json_set_flag(body, "has_previous", restore_find_previous(store));
    reply_json(request, MHD_HTTP_OK, body);
}
