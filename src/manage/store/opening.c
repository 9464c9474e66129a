#include "store/opening.h"

#include "store/card_files.h"
#include "store/in_place.h"
#include "store/migration.h"

/* Makes version 1 from the SD card. The card is already on screen, so its settings are not checked.
 */
static bool begin_with_card(struct history *history, struct error *err) {
    const struct store *store = history->store;
    g_autoptr(source_handle) card = source_open_folder(store->content, err);
    g_autoptr(draft_handle) draft = card ? draft_create(history, err) : NULL;
    if (!draft || !card_files_link(store, card, draft->content, true, err) ||
        !card_files_allow_links(store, draft->content, err))
        return false;
    g_autoptr(GKeyFile) sources = g_key_file_new();
    card_files_note(sources, card);
    sources_set_fingerprint(sources, FROM_CARD, source_fingerprint(card));
    if (card->settings.text)
        sources_set_settings(sources, FROM_CARD, card->settings.text->str);
    g_autoptr(transaction_handle) transaction = transaction_begin();
    if (!history_push(history, transaction, draft,
                      (struct version){.from = FROM_CARD, .source = FROM_CARD}, sources, err))
        return false;
    transaction_commit(transaction);
    return true;
}

static bool open_on_image(struct history *history, struct error *err) {
    int number = history_linked_version(history->store);
    struct version current = {.format = VERSION_FORMAT};
    if (number && !version_read(history->store, number, &current, err)) {
        err->code = 0; /* history->current stays 0, so nothing is tidied away */
        return false;
    }
    history->current = number;
    if (!history_tidy(history, err))
        return false;
    if (current.format < VERSION_FORMAT)
        return migration_run(history, err);
    return number || (begin_with_card(history, err) && history_tidy(history, err));
}

struct history *history_open(const struct store *store, struct error *err) {
    g_autoptr(history_handle) history = history_lock(store, err);
    bool ok = history &&
              (store->is_in_place ? in_place_recover(history, err) && history_tidy(history, err)
                                  : open_on_image(history, err));
    return ok ? g_steal_pointer(&history) : NULL;
}

struct draft *history_start_draft(const struct store *store, struct error *err) {
    g_autoptr(history_handle) history = history_open(store, err);
    return history ? draft_create(history, err) : NULL;
}
