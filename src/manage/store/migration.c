#include "store/migration.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "store/card_files.h"

/* Format 1 kept one digest for all of the SD card's files. A card with more bytes than this is
 * compared by names and sizes only. */
#define CARD_READ_MAX_BYTES (64 << 20)

static bool is_card_link(const struct store *store, int number) {
    g_autofree char *content = version_path(store, number, VERSION_CONTENT);
    return g_file_test(content, G_FILE_TEST_IS_SYMLINK);
}

static bool is_card_as_last_taken(struct source *card, struct fingerprint last, bool *is_same,
                                  struct error *err) {
    int64_t bytes = 0;
    for (guint i = 0; i < card->files->len; i++)
        bytes += SOURCE_FILE(card, i)->bytes;
    *is_same = source_fingerprint(card).listing == last.listing;
    if (!*is_same || !last.bytes || bytes > CARD_READ_MAX_BYTES)
        return true;
    bool ok = source_read_all(card, err);
    *is_same = source_fingerprint(card).bytes == last.bytes;
    return ok;
}

/* A format 1 record has the fingerprints, under the same keys as a sources file. A card that has
 * changed since it was last delivered gets no list of files, so that the next check delivers it. */
static bool write_sources(struct history *history, struct transaction *transaction,
                          struct source *card, struct error *err) {
    const struct store *store = history->store;
    g_autofree char *folder = version_path(store, history->current, NULL),
                    *record = version_path(store, history->current, VERSION_RECORD);
    g_autoptr(GKeyFile) sources = g_key_file_new();
    g_key_file_load_from_file(sources, record, G_KEY_FILE_NONE, NULL);
    g_key_file_remove_group(sources, "delivery", NULL);
    struct fingerprint last = sources_fingerprint(sources, FROM_CARD);
    bool is_same = is_card_link(store, history->current);
    if (is_same)
        sources_set_fingerprint(sources, FROM_CARD, last = source_fingerprint(card));
    else if (!is_card_as_last_taken(card, last, &is_same, err))
        return false;
    if (is_same)
        card_files_note(sources, card);
    if (card->settings.text && card->settings.digest == last.settings)
        sources_set_settings(sources, FROM_CARD, card->settings.text->str);
    return sources_write(transaction, folder, sources, err);
}

/* Replaces the link to the whole card with a folder of links to its files, atomically. */
static bool unfold_card_link(struct history *history, int number, struct source *card,
                             struct error *err) {
    const struct store *store = history->store;
    g_autofree char *folder = version_path(store, number, NULL),
                    *content = version_path(store, number, VERSION_CONTENT);
    g_autoptr(draft_handle) draft = draft_create(history, err);
    return draft && card_files_link(store, card, draft->content, true, err) &&
           durable_sync_folders(draft->folder, err) &&
           card_files_allow_links(store, content, err) &&
           (renameat2(AT_FDCWD, draft->content, AT_FDCWD, content, RENAME_EXCHANGE) == 0 ||
            error_system(err, errno, "cannot save %s", content)) &&
           file_sync_folder(folder, err);
}

static bool convert(struct history *history, int number, struct source *card, struct error *err) {
    const struct store *store = history->store;
    struct version version;
    if (!version_read(store, number, &version, err))
        return number != history->current; /* an unreadable earlier version is left as it is */
    if (is_card_link(store, number) && !unfold_card_link(history, number, card, err))
        return false;
    g_autofree char *folder = version_path(store, number, NULL),
                    *content = version_path(store, number, VERSION_CONTENT);
    g_autoptr(transaction_handle) transaction = transaction_begin();
    version.is_edited = strcmp(version.from, FROM_PAGE) == 0;
    version_count(&version, content);
    if (!version_write(transaction, folder, &version, err))
        return false;
    transaction_commit(transaction);
    return true;
}

/* In format 1, any version but the current and the previous was unfinished or half removed. */
static bool remove_others(struct history *history, int previous, struct error *err) {
    g_autoptr(GArray) numbers = version_numbers_in(history->store->folder);
    for (guint i = 0; i < numbers->len; i++) {
        int number = g_array_index(numbers, int, i);
        struct version version;
        version_read(history->store, number, &version, err);
        if (number != history->current && number != previous && version.format <= 1 &&
            !history_remove(history, number, err))
            return false;
    }
    return true;
}

bool migration_run(struct history *history, struct error *err) {
    const struct store *store = history->store;
    struct version current;
    g_autoptr(source_handle) card = source_open_folder(store->content, err);
    if (!card || !version_read(store, history->current, &current, err) ||
        !remove_others(history, current.previous, err))
        return false;
    g_autoptr(transaction_handle) transaction = transaction_begin();
    /* The sources are written first. Once the link to the card has been replaced, nothing else
     * shows that the card was on screen. */
    bool has_sources = version_has(store, history->current, VERSION_SOURCES) &&
                       version_has(store, history->current, VERSION_CONTENT CARD_LINK_ENDING) &&
                       !is_card_link(store, history->current);
    if (!has_sources && !write_sources(history, transaction, card, err))
        return false;
    transaction_commit(transaction);
    return (!current.previous || convert(history, current.previous, card, err)) &&
           convert(history, history->current, card, err);
}
