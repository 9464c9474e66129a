#include "store/restore.h"

#include <errno.h>
#include <string.h>

#include "base/path.h"
#include "base/typed.h"
#include "content/settings_names.h"
#include "settings/settings_text.h"
#include "store/backup.h"
#include "store/in_place.h"
#include "store/ini_editor.h"
#include "store/settings_merge.h"

int restore_find_previous(const struct store *store) {
    struct version current = {0};
    if (store->is_in_place)
        current.previous = in_place_previous(store);
    else
        version_read(store, history_linked_version(store), &current, &(struct error){0});
    return current.previous && version_has(store, current.previous, VERSION_RECORD)
               ? current.previous
               : 0;
}

/* The copy of a protected version is protected too, as the owner may remove the original. */
static bool push_copy(struct history *history, struct transaction *transaction, struct draft *draft,
                      const struct version *old, struct error *err) {
    struct version copy = {.from = FROM_HISTORY,
                           .restored_from = old->number,
                           .is_edited = old->is_edited,
                           .missing = old->missing};
    memcpy(copy.source, old->source, sizeof copy.source);
    return draft && draft_copy_version(draft, history->store, old->number, err) &&
           history_push(history, transaction, draft, copy, NULL, err);
}

bool restore_version(struct history *history, int number, struct error *err) {
    struct version old;
    if (number == history->current)
        return true;
    if (!version_read(history->store, number, &old, err))
        return false;
    bool is_in_place = history->store->is_in_place;
    g_autoptr(draft_handle) draft = is_in_place ? NULL : draft_create(history, err);
    g_autoptr(transaction_handle) transaction = transaction_begin();
    bool ok = is_in_place ? in_place_switch(history, transaction, number, err)
                          : push_copy(history, transaction, draft, &old, err);
    if (ok)
        transaction_commit(transaction);
    return ok;
}

static bool has_playable_name(const struct source *backup) {
    for (guint i = 0; i < backup->files->len; i++)
        if (name_is_playable(SOURCE_FILE(backup, i)->path) ||
            (SOURCE_FILE(backup, i)->role == ROLE_MEDIA &&
             !strchr(path_name(SOURCE_FILE(backup, i)->path), '.')))
            return true;
    return false;
}

/* A backup with a mistake or a broken file in it is still the owner's only copy of the rest, so it
 * is restored as it was, and kmspin reports what it finds. */
bool restore_check_backup(struct source *backup, struct error *err) {
    if (source_count_media(backup) == 0 || has_playable_name(backup))
        return true;
    error_set(err, "the backup has no picture or model");
    err->code = EBADMSG;
    return false;
}

/* A relative path starts at the settings file's folder. So where the settings move out of the
 * content, the paths of its files are written in full. */
static char *with_full_paths(const char *text, const char *draft, const char *content) {
    g_autoptr(GHashTable) values = ini_editor_values(text);
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    GHashTableIter next;
    g_hash_table_iter_init(&next, values);
    for (void *key, *value; g_hash_table_iter_next(&next, &key, &value);)
        if (settings_find_file(key, value, draft) == NAMED_FILE_FOUND)
            g_hash_table_insert(paths, key,
                                g_canonicalize_filename(g_strdelimit(value, "\\", '/'), content));
    return ini_editor_set_all(text, paths);
}

static bool write_apart(struct draft *draft, const char *text, struct error *err) {
    g_autofree char *path = g_build_filename(draft->folder, VERSION_SETTINGS, NULL);
    return durable_write(path, text, strlen(text), 0644, err);
}

/* In settings outside the content, "from" and "until" count only as opening hours, which do not
 * apply while the clock is not trusted. So the top folder gets a copy of these dates. Settings
 * whose dates cannot be read stay in the top folder, so that it is withheld. */
static bool move_settings_apart(const struct store *store, const struct source *backup,
                                struct draft *draft, struct error *err) {
    const GString *top = backup->settings.text;
    char dates[SETTINGS_DATES_SIZE] = "";
    if (backup->settings.names_dates ||
        (top && !settings_text_read_dates(top->str, top->len, dates))) {
        g_autofree char *present = settings_read_present(store);
        return write_apart(draft, present, err);
    }
    g_autofree char *content = g_canonicalize_filename(store->content, NULL),
                    *text = with_full_paths(top ? top->str : "", draft->content, content);
    return settings_put(draft->content, dates, err) && write_apart(draft, text, err);
}

/* Merges the backup's two settings files. The top folder's keys win, as they did on the system that
 * made the backup. */
static bool place_settings_at_top(const struct source *backup, struct draft *draft,
                                  const char *main, struct error *err) {
    if (!main || backup->settings.fault)
        return true;
    g_autoptr(GHashTable) top =
        ini_editor_values(backup->settings.text ? backup->settings.text->str : "");
    g_autofree char *text = ini_editor_set_all(main, top);
    return settings_put(draft->content, text, err);
}

static bool place_settings(const struct store *store, struct source *backup, struct draft *draft,
                           bool keeps_present, struct error *err) {
    int place = backup_main_settings(backup->backup);
    g_autoptr(GString) file =
        place < 0 ? NULL : backup_read_text(backup->backup, place, SETTINGS_MAX_BYTES, err);
    if (place >= 0 && !file)
        return false;
    const char *main = file ? typed_plain_text(file->str, file->len) : NULL;
    const struct incoming_settings *top = &backup->settings;
    /* Unreadable settings would only wipe out the present ones, so they are dropped unless they
     * seem to name dates. */
    bool is_unreadable = top->name && !top->text && !top->names_dates;
    if (!main && (is_unreadable || (keeps_present && !top->digest))) {
        g_autofree char *present = settings_read_present(store);
        return settings_put(draft->content, store->settings ? "" : present, err) &&
               (!store->settings || write_apart(draft, present, err));
    }
    if (!store->settings)
        return place_settings_at_top(backup, draft, main, err);
    return main ? write_apart(draft, main, err) : move_settings_apart(store, backup, draft, err);
}

static bool make_current(struct history *history, struct source *backup, struct draft *draft,
                         struct version version, GKeyFile *sources, struct error *err) {
    g_autoptr(transaction_handle) transaction = transaction_begin();
    if (!place_settings(history->store, backup, draft, sources, err))
        return false;
    bool ok = history->store->is_in_place
                  ? history_add(history, transaction, draft, &version, err) &&
                        in_place_switch(history, transaction, version.number, err)
                  : history_push(history, transaction, draft, version, sources, err);
    if (ok)
        transaction_commit(transaction);
    return ok;
}

bool restore_backup(struct history *history, struct source *backup, struct draft *draft,
                    GKeyFile *sources, struct error *err) {
    struct version version = {.from = FROM_BACKUP, .source = FROM_BACKUP, .is_edited = !sources};
    return make_current(history, backup, draft, version, sources, err);
}

bool restore_link_in_place(struct history *history, struct source *zip, struct draft *draft,
                           const char *settings, struct error *err) {
    struct version version = {.from = FROM_LINK, .source = FROM_LINK, .is_edited = true};
    GString *own = zip->settings.text;
    zip->settings.text = g_string_new(settings);
    bool ok = settings_put(draft->content, settings, err) &&
              make_current(history, zip, draft, version, NULL, err);
    g_string_free(zip->settings.text, TRUE);
    zip->settings.text = own;
    return ok;
}
