#include "store/in_place.h"

#include <errno.h>

#include "base/file.h"
#include "content/settings_names.h"
#include "settings/settings.h"
#include "store/tree.h"

#define GROUP "content"

struct journal {
    int current, previous;
    int next;        /* 0 unless a change is under way */
    bool is_emptied; /* all of the current version has left the content folder */
};

static char *journal_path(const struct store *store) {
    return g_build_filename(store->folder, "journal", NULL);
}

static struct journal read_journal(const struct store *store) {
    g_autofree char *path = journal_path(store);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    int current = g_key_file_get_integer(file, GROUP, "current", NULL);
    return (struct journal){MAX_OF(current, 1),
                            g_key_file_get_integer(file, GROUP, "previous", NULL),
                            g_key_file_get_integer(file, GROUP, "next", NULL),
                            g_key_file_get_integer(file, GROUP, "emptied", NULL)};
}

static bool write_journal(const struct store *store, struct transaction *transaction,
                          struct journal journal, struct error *err) {
    g_autofree char *path = journal_path(store);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "[" GROUP "]\ncurrent=%d\nprevious=%d\nnext=%d\nemptied=%d\n",
                    journal.current, journal.previous, journal.next, journal.is_emptied);
    return transaction_write(transaction, path, text, NULL, err);
}

int in_place_current(const struct store *store) {
    return read_journal(store).current;
}

int in_place_previous(const struct store *store) {
    return read_journal(store).previous;
}

/* A file that is not there is empty. */
static GString *read_settings(const char *path, struct error *err) {
    size_t size = 0;
    g_autofree char *text = file_read_text(path, SETTINGS_MAX_BYTES, &size, err);
    return text || err->code == ENOENT ? g_string_new_len(text ? text : "", (gssize)size) : NULL;
}

static bool copy_settings(struct transaction *transaction, const char *from, const char *to,
                          struct error *err) {
    g_autoptr(GString) text = read_settings(from, err), old = read_settings(to, &(struct error){0});
    return text && ((old && g_string_equal(text, old)) ||
                    transaction_write(transaction, to, text, NULL, err));
}

/* kmspin keeps playing during the move. So the top folder's settings, which may have its dates, are
 * the last to leave and the first to arrive. Hidden files, the set-up file and the main settings
 * stay where they are. */
static bool move_content(const struct store *store, struct transaction *transaction,
                         const char *from, const char *to, bool is_leaving, struct error *err) {
    g_autoptr(GPtrArray) names = tree_names(from, err);
    if (!names)
        return false;
    g_autoptr(GPtrArray) settings = g_ptr_array_new(), media = g_ptr_array_new();
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(from, names->pdata[i], NULL);
        bool stays = (store->setup && file_is_within(store->setup, path)) ||
                     (store->settings && file_is_within(store->settings, path));
        if (!stays)
            g_ptr_array_add(settings_name_is_likely(path, false) ? settings : media,
                            names->pdata[i]);
    }
    return transaction_move_all(transaction, from, to, is_leaving ? media : settings, err) &&
           transaction_move_all(transaction, from, to, is_leaving ? settings : media, err);
}

/* Moves the old files out, and then the new files in. Either half can be repeated after a power cut
 * at any point. */
static bool carry_out(struct history *history, struct transaction *transaction,
                      struct journal journal, struct error *err) {
    const struct store *store = history->store;
    g_autofree char *old = version_path(store, journal.current, VERSION_CONTENT),
                    *old_settings = version_path(store, journal.current, VERSION_SETTINGS),
                    *new = version_path(store, journal.next, VERSION_CONTENT),
                    *new_settings = version_path(store, journal.next, VERSION_SETTINGS);
    if (!journal.is_emptied) {
        journal.is_emptied = true;
        if ((store->settings && !copy_settings(transaction, store->settings, old_settings, err)) ||
            !move_content(store, transaction, store->content, old, true, err) ||
            !write_journal(store, transaction, journal, err))
            return false;
    }
    if ((store->settings && !copy_settings(transaction, new_settings, store->settings, err)) ||
        !move_content(store, transaction, new, store->content, false, err) ||
        !write_journal(store, transaction,
                       (struct journal){journal.next, journal.current, 0, false}, err))
        return false;
    history->current = journal.next;
    return true;
}

bool in_place_recover(struct history *history, struct error *err) {
    struct journal journal = read_journal(history->store);
    history->current = journal.current;
    g_autoptr(transaction_handle) transaction = transaction_begin();
    if (journal.next && !carry_out(history, transaction, journal, err))
        return false;
    transaction_commit(transaction);
    return true;
}

bool in_place_switch(struct history *history, struct transaction *transaction, int number,
                     struct error *err) {
    struct journal journal = read_journal(history->store);
    journal.next = number;
    return history_close_record(history, transaction, err) &&
           write_journal(history->store, transaction, journal, err) &&
           carry_out(history, transaction, journal, err);
}
