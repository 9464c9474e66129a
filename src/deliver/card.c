#include "deliver/card.h"

#include <errno.h>
#include <string.h>

#include "base/digest.h"
#include "base/log.h"
#include "control/client.h"
#include "deliver/progress.h"
#include "store/deliveries.h"

static bool show_card(struct deliveries *deliveries, const struct source *card, struct error *err) {
    log_info("the card has new pictures");
    deliveries_note(deliveries, FROM_CARD, card->fingerprint);
    return deliveries_commit_card(deliveries, err);
}

/* The card cannot be written, so its pictures can have other settings only in a copy. */
static bool show_copy(struct deliveries *deliveries, struct source *card, const char *settings,
                      struct error *err) {
    struct progress progress = progress_start("card", "Reading the card's new pictures", card);
    g_autofree char *copy =
        deliveries_stage(deliveries, card, settings, progress_add, &progress, err);
    control_show("say", "card", 1, "%s", "");
    if (!copy && err->code == ENOSPC) {
        control_show("warn", "card", 30,
                     "The card's pictures are shown with the card's own settings, as there is no "
                     "room to keep the newer ones with them.");
        return show_card(deliveries, card, err);
    }
    deliveries_note(deliveries, FROM_CARD, card->fingerprint);
    return copy && deliveries_commit(deliveries, FROM_CARD, err);
}

static bool deliver(struct deliveries *deliveries, struct source *card, bool is_quick,
                    struct error *err) {
    struct fingerprint last = deliveries_last_from(deliveries, FROM_CARD),
                       *now = &card->fingerprint;
    bool is_same =
        now->listing == last.listing && (!now->bytes || !last.bytes || now->bytes == last.bytes);
    bool has_new_media = now->listing && !is_same;
    bool has_new_settings = now->settings && now->settings != last.settings;
    if (is_same && !now->bytes)
        now->bytes = last.bytes;
    if (memcmp(now, &last, sizeof last) == 0)
        return true;

    if (!deliveries_show_card(deliveries)) {
        g_autofree char *present = g_build_filename(deliveries->showing, SETTINGS_NAME, NULL);
        bool has_present = g_file_test(present, G_FILE_TEST_EXISTS);
        if (has_new_media && (has_new_settings || !has_present ||
                              digest_path(present, 0, NULL).hash == now->settings))
            return show_card(deliveries, card, err);
        if (has_new_media)
            return is_quick || show_copy(deliveries, card, present, err);
        if (has_new_settings && !source_copy_settings(card->settings, deliveries->showing, err))
            return false;
    }
    deliveries_note(deliveries, FROM_CARD, *now);
    return deliveries_save(deliveries, err);
}

bool card_deliver(const char *folder, const char *card, bool is_quick, struct error *err) {
    g_autofree char *showing = deliveries_find_showing(folder, card);
    if (strcmp(showing, card) == 0)
        return true; /* nothing else has ever been delivered */
    g_autoptr(source_handle) source = source_open(card, err);
    /* Before the lock is taken, as it is slow. The card cannot change while the board is on. */
    if (!source || (!is_quick && !source_read_all(source, err)))
        return false;
    g_autoptr(deliveries_handle) deliveries = deliveries_open(folder, card, err);
    return deliveries && deliver(deliveries, source, is_quick, err);
}

bool card_finish_fingerprint(const char *folder, const char *card, struct error *err) {
    struct deliveries *deliveries = deliveries_open(folder, card, err);
    bool is_known = deliveries && deliveries_last_from(deliveries, FROM_CARD).bytes;
    deliveries_close(deliveries);
    return is_known || card_deliver(folder, card, false, err);
}
