/* kmspin-deliver takes new content and updates from the SD card or a USB stick. An image's systemd
 * units run it. */
#include <locale.h>
#include <string.h>

#include "base/log.h"
#include "deliver/card.h"
#include "deliver/stick.h"
#include "deliver/updates.h"
#include "store/confine.h"
#include "store/inspect.h"

#define USAGE                                                                                      \
    "usage: kmspin-deliver card|card-quickly DELIVERIES CARD, or stick DELIVERIES CARD SETUP TOP " \
    "SERIAL [late|among-others], or updates DRIVE"

static bool deliver_stick(const struct store *store, char **words, struct error *err) {
    struct setup setup;
    /* Mistakes in the file have been reported already. */
    setup_load(words[0], &setup, NULL);
    inspect_hide_secrets(words[0], store->content);
    g_autofree char *key = g_build_filename(store->folder, "..", "key.pem", NULL);
    confine_hide(key);
    enum stick_arrival arrival = !words[3]                       ? STICK_ALONE
                                 : strcmp(words[3], "late") == 0 ? STICK_LATE
                                                                 : STICK_AMONG_OTHERS;
    return stick_deliver(store, &setup, (struct stick){words[1], words[2], arrival}, err);
}

int main(int argc, char **argv) {
    log_start(LEVEL_INFO);
    (void)setlocale(LC_CTYPE, "C.UTF-8"); /* for the names in a zip */
    if (argc == 3 && strcmp(argv[1], "updates") == 0) {
        updates_deliver(argv[2], "update-on-drive", false);
        return 0;
    }
    bool is_card =
        argc == 4 && (strcmp(argv[1], "card") == 0 || strcmp(argv[1], "card-quickly") == 0);
    bool has_arrival =
        argc == 8 && (strcmp(argv[7], "late") == 0 || strcmp(argv[7], "among-others") == 0);
    bool is_stick = (argc == 7 || has_arrival) && strcmp(argv[1], "stick") == 0;
    if (!is_card && !is_stick) {
        log_error(USAGE);
        return 2;
    }
    const struct store store = {.folder = argv[2], .content = argv[3]};
    struct error err;
    if (is_card)
        stick_forget_sightings(&store);
    bool ok = is_card ? card_deliver(&store, strcmp(argv[1], "card") != 0, &err)
                      : deliver_stick(&store, argv + 4, &err);
    if (!ok)
        log_error("%s", err.text);
    return !ok;
}
