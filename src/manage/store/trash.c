#include "store/trash.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "content/settings_names.h"
#include "store/pool.h"
#include "store/tree.h"

#define RECORD_NAME ".record"
/* These are empty files, so that they can be made on a full disk. */
#define SETTINGS_MARK ".settings-above"
#define LAST_DAY_MARK ".last-day-above"
#define GROUP "entry"

char *trash_folder(const struct store *store) {
    return g_build_filename(store->folder, "trash", NULL);
}

GArray *trash_numbers(const struct store *store) {
    g_autofree char *trash = trash_folder(store);
    g_autoptr(GArray) own = version_numbers_in(trash),
                      others = version_numbers_in(store->other_trash);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0, j = 0; i < own->len || j < others->len;) {
        int one = i < own->len ? g_array_index(own, int, i) : G_MAXINT,
            other = j < others->len ? g_array_index(others, int, j) : G_MAXINT;
        g_array_append_vals(numbers, &(int){MIN_OF(one, other)}, 1);
        i += one <= other;
        j += other <= one;
    }
    return numbers;
}

static char *own_folder_of(const struct store *store, int number) {
    g_autofree char *trash = trash_folder(store);
    return g_strdup_printf("%s/%d", trash, number);
}

static char *folder_of(const struct store *store, int number) {
    g_autofree char *own = own_folder_of(store, number);
    return store->other_trash && !g_file_test(own, G_FILE_TEST_EXISTS)
               ? g_strdup_printf("%s/%d", store->other_trash, number)
               : g_steal_pointer(&own);
}

/* If names is a single name, or a file and its caption, returns that name or file. Otherwise
 * returns NULL, as it does for a folder with settings, which was deleted whole. */
static const char *find_only_name(const GPtrArray *names) {
    if (settings_name_choose((char **)names->pdata, (int)names->len) >= 0)
        return NULL;
    if (names->len == 1)
        return names->pdata[0];
    bool has_caption =
        names->len == 2 && name_is_text(names->pdata[0]) != name_is_text(names->pdata[1]);
    return has_caption ? names->pdata[name_is_text(names->pdata[0])] : NULL;
}

/* An entry has no record if the disk was full, or if an earlier release made it. What was deleted
 * is then taken to be its one file, or else the folder that holds all of it. */
static char *infer_path(const char *folder, const char *inner) {
    g_autofree char *whole = g_build_filename(folder, inner, NULL);
    g_autoptr(GPtrArray) names = tree_names(whole, &(struct error){0});
    const char *name = names ? find_only_name(names) : NULL;
    if (!name && inner[0])
        return g_strdup(inner);
    if (!names || names->len == 0)
        return NULL;
    g_autofree char *deeper = g_build_filename(inner, name ? name : names->pdata[0], NULL);
    return infer_path(folder, deeper);
}

static bool has_mark(const struct trash_entry *entry, const char *name) {
    g_autofree char *path = g_build_filename(entry->folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool mark(struct transaction *transaction, const struct trash_entry *entry, const char *name,
                 struct error *err) {
    g_autofree char *path = g_build_filename(entry->folder, name, NULL);
    return transaction_mark(transaction, path, err);
}

struct trash_entry *trash_find(const struct store *store, int number) {
    g_autoptr(trash_entry_handle) entry = alloc_zeroed(1, sizeof *entry);
    entry->number = number;
    entry->folder = folder_of(store, number);
    g_autofree char *record_path = g_build_filename(entry->folder, RECORD_NAME, NULL);
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_load_from_file(record, record_path, G_KEY_FILE_NONE, NULL);
    entry->is_replaced = g_key_file_get_boolean(record, GROUP, "replaced", NULL);
    entry->dates =
        (struct dates_above){has_mark(entry, SETTINGS_MARK), has_mark(entry, LAST_DAY_MARK)};
    entry->time_s = g_key_file_get_int64(record, GROUP, "time", NULL);
    entry->path = g_key_file_get_string(record, GROUP, "path", NULL);
    entry->path = entry->path ? entry->path : infer_path(entry->folder, "");
    g_autofree char *kept = entry->path ? g_build_filename(entry->folder, entry->path, NULL) : NULL;
    if (kept && lstat(kept, &(struct stat){0}) == 0)
        return g_steal_pointer(&entry);
    /* A power cut in trash_follow_move() may have left a record that names the earlier path. */
    g_free(entry->path);
    entry->path = infer_path(entry->folder, "");
    return entry->path && tree_count(entry->folder) > 0 ? g_steal_pointer(&entry) : NULL;
}

void trash_entry_free(struct trash_entry *entry) {
    if (!entry)
        return;
    g_free(entry->folder);
    g_free(entry->path);
    g_free(entry);
}

static bool write_record(struct transaction *transaction, const struct trash_entry *entry,
                         struct error *err) {
    g_autoptr(GKeyFile) record = g_key_file_new();
    g_key_file_set_string(record, GROUP, "path", entry->path);
    g_key_file_set_boolean(record, GROUP, "replaced", entry->is_replaced);
    g_key_file_set_int64(record, GROUP, "time", entry->time_s);
    g_autofree char *path = g_build_filename(entry->folder, RECORD_NAME, NULL),
                    *data = g_key_file_to_data(record, NULL, NULL);
    g_autoptr(GString) text = g_string_new(data);
    /* The owner of a full disk has to be able to delete. */
    return transaction_write(transaction, path, text, NULL, err) ||
           (!entry->is_replaced && (err->code == ENOSPC || err->code == EDQUOT));
}

struct trash_entry *trash_add(struct history *history, struct transaction *transaction,
                              const char *path, bool is_replaced, struct error *err) {
    g_autoptr(GArray) numbers = trash_numbers(history->store);
    int number = 1 + (numbers->len ? g_array_index(numbers, int, numbers->len - 1) : 0);
    g_autofree char *top = history_content(history->store);
    g_autoptr(trash_entry_handle) entry = alloc_zeroed(1, sizeof *entry);
    *entry = (struct trash_entry){number,
                                  own_folder_of(history->store, number),
                                  g_strdup(path),
                                  is_replaced,
                                  dates_above(top, path),
                                  version_time_now()};
    bool ok = transaction_make_folder(transaction, entry->folder, err) &&
              (!entry->dates.has_settings || mark(transaction, entry, SETTINGS_MARK, err)) &&
              (!entry->dates.has_last_day || mark(transaction, entry, LAST_DAY_MARK, err)) &&
              write_record(transaction, entry, err);
    return ok ? g_steal_pointer(&entry) : NULL;
}

static bool copy_tree(const char *from, const char *to, struct error *err) {
    struct stat info;
    if (lstat(from, &info) != 0)
        return error_system(err, errno, "cannot read %s", from);
    if (!S_ISDIR(info.st_mode))
        return !S_ISREG(info.st_mode) || durable_copy(from, to, info.st_size, NULL, NULL, err);
    g_autoptr(GDir) listing = g_dir_open(from, 0, NULL);
    bool ok = (listing || error_system(err, errno, "cannot read %s", from)) &&
              durable_make_folder(to, err);
    for (const char *name; ok && (name = g_dir_read_name(listing));) {
        g_autofree char *source = g_build_filename(from, name, NULL),
                        *target = g_build_filename(to, name, NULL);
        ok = copy_tree(source, target, err);
    }
    return ok && file_sync_folder(to, err);
}

static bool discard_other(const struct store *store, int number, struct error *err) {
    g_autofree char *other =
        store->other_trash ? g_strdup_printf("%s/%d", store->other_trash, number) : NULL;
    return !other || !g_file_test(other, G_FILE_TEST_EXISTS) ||
           durable_discard(other, store->other_trash, err);
}

bool trash_fetch(struct history *history, struct trash_entry *entry, struct error *err) {
    g_autofree char *own = own_folder_of(history->store, entry->number);
    if (strcmp(own, entry->folder) == 0)
        return true;
    g_autoptr(draft_handle) draft = draft_create(history, err);
    if (!draft || !copy_tree(entry->folder, draft->content, err) ||
        !durable_rename(draft->content, own, err))
        return false;
    g_free(entry->folder);
    entry->folder = g_steal_pointer(&own);
    return discard_other(history->store, entry->number, err);
}

/* Removing the newest entry leaves an empty folder, so that its number is not used again while a
 * page may still offer to undo it. */
bool trash_remove(struct history *history, int number, struct error *err) {
    const struct store *store = history->store;
    g_autoptr(GArray) numbers = trash_numbers(store);
    g_autofree char *own = own_folder_of(store, number);
    if (!discard_other(store, number, err) ||
        (g_file_test(own, G_FILE_TEST_EXISTS) && !durable_discard(own, store->folder, err)))
        return false;
    if (numbers->len && number == g_array_index(numbers, int, numbers->len - 1))
        (void)durable_make_folder(own, &(struct error){0}); /* this may fail on a full disk */
    return true;
}

void trash_trim(struct history *history) {
    g_autoptr(GArray) numbers = trash_numbers(history->store);
    /* The empty folder that trash_remove() leaves can go once there is a newer entry. */
    if (numbers->len >= 2) {
        g_autofree char *before =
            own_folder_of(history->store, g_array_index(numbers, int, numbers->len - 2));
        if (rmdir(before) == 0)
            return;
    }
    for (guint i = 0; i + TRASH_ENTRIES_MAX < numbers->len; i++)
        trash_remove(history, g_array_index(numbers, int, i), &(struct error){0});
    if (numbers->len > TRASH_ENTRIES_MAX)
        pool_collect(history->store);
}

bool trash_follow_move(struct history *history, struct transaction *transaction, const char *from,
                       const char *to, struct error *err) {
    g_autoptr(GArray) numbers = trash_numbers(history->store);
    for (guint i = 0; i < numbers->len; i++) {
        g_autoptr(trash_entry_handle) entry =
            trash_find(history->store, g_array_index(numbers, int, i));
        if (!entry || !path_is_within(entry->path, from) || strcmp(entry->path, from) == 0)
            continue;
        if (!trash_fetch(history, entry, err))
            return false;
        g_autofree char *old_path = entry->path,
                        *source = g_build_filename(entry->folder, from, NULL),
                        *target = g_build_filename(entry->folder, to, NULL);
        entry->path = g_strconcat(to, old_path + strlen(from), NULL);
        if (!transaction_move(transaction, source, target, err) ||
            !write_record(transaction, entry, err))
            return false;
    }
    return true;
}
