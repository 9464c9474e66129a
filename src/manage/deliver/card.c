#include "deliver/card.h"

#include "base/log.h"
#include "control/client.h"
#include "store/card_copies.h"
#include "store/card_files.h"
#include "store/opening.h"
#include "store/settings_merge.h"
#include "store/space.h"
#include "taking/taking.h"

#define WARNED_S 60
#define VERSION_BYTES (1 << 20) /* about what a version of links takes */

static bool show_card(struct history *history, struct source *card, const char *settings,
                      GKeyFile *sources, struct error *err) {
    const struct store *store = history->store;
    log_info("the SD card has new pictures");
    g_autoptr(draft_handle) draft = draft_create(history, err);
    return draft && card_files_link(store, card, draft->content, false, err) &&
           card_files_allow_links(store, draft->content, err) &&
           taking_commit(history, draft, FROM_CARD, card, settings, sources, err);
}

/* The quick check runs in the initramfs, where kmspin is not running to show a message. The
 * thorough check follows, and shows it then. */
static void warn(bool is_quick, const char *what, const struct error *why) {
    log_error("%s: %s", what, why->text);
    if (!is_quick)
        control_show("warn", "card", WARNED_S, "%s: %s.", what, why->text);
}

static bool deliver(struct history *history, struct source *card, bool is_quick,
                    struct error *err) {
    g_autoptr(GKeyFile) sources = sources_read(history->store, history->current);
    g_autoptr(GHashTable) unchanged = g_hash_table_new(g_str_hash, g_str_equal);
    struct card_changes changes = {.unchanged = unchanged};
    if (!card_files_compare(sources, card, is_quick, &changes, err) ||
        (changes.has_any && !card_files_drop_links(history, unchanged, err)))
        return false;
    bool has_new_media = changes.has_any && source_count_media(card) > 0;

    struct error why;
    bool has_new_settings = taking_has_new_settings(sources, FROM_CARD, card);
    g_autofree char *settings =
        has_new_settings ? taking_merge(history->store, sources, FROM_CARD, card, NULL, &why)
                         : NULL;
    if (has_new_settings && !settings && has_new_media &&
        settings_may_date_media(&card->settings)) {
        warn(is_quick,
             "The SD card's new pictures are not shown, as its settings have a mistake and may set "
             "their last day",
             &why);
        return true;
    }
    if (has_new_settings && !settings)
        warn(is_quick, "The SD card's settings were not taken", &why);

    if (changes.has_any || !is_quick)
        card_files_note(sources, card);
    if ((has_new_media || settings) && !space_can_write(history->store, VERSION_BYTES))
        space_make(history, VERSION_BYTES, err); /* the delivery is tried even if this fails */
    if (has_new_media)
        return show_card(history, card, settings, sources, err);
    if (settings)
        return taking_commit_settings(history, FROM_CARD, card, settings, sources, err);
    return taking_save_sources(history, sources, err);
}

static bool open_and_deliver(const struct store *store, bool is_quick, struct error *err) {
    g_autoptr(source_handle) card = source_open_folder(store->content, err);
    /* Sampling is slow, so it is done before the lock is taken. The SD card cannot change while the
     * board is on. */
    if (!card || (!is_quick && !source_glance(card, err)))
        return false;
    g_autoptr(history_handle) history = history_open(store, err);
    return history && deliver(history, card, is_quick, err);
}

bool card_deliver(const struct store *store, bool is_quick, struct error *err) {
    if (!history_linked_version(store))
        return true; /* nothing else has ever been delivered */
    bool ok = open_and_deliver(store, is_quick, err);
    if (ok && !is_quick)
        card_copies_make_few(store);
    if (!ok && !is_quick)
        control_show(
            "warn", "card", WARNED_S,
            "Changes on the SD card were not taken: %s. The board tries again when it next starts.",
            space_explain(err));
    return ok;
}
