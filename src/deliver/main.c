/* kmspin-deliver: takes new content from the card or a USB stick. A card image's units run it. */
#include <string.h>

#include "base/log.h"
#include "deliver/card.h"
#include "deliver/stick.h"

static bool deliver_stick(char **words, struct error *err) {
    struct setup setup;
    struct problems told_already = {0};
    setup_load(words[2], &setup, &told_already);
    problems_clear(&told_already);
    return stick_deliver(words[0], words[1], &setup, (struct stick){words[3], words[4]}, err);
}

int main(int argc, char **argv) {
    log_start(LEVEL_INFO);
    struct error err;
    bool ok;
    if (argc == 4 && (strcmp(argv[1], "card") == 0 || strcmp(argv[1], "card-quickly") == 0)) {
        ok = card_deliver(argv[2], argv[3], strcmp(argv[1], "card") != 0, &err);
    } else if (argc == 7 && strcmp(argv[1], "stick") == 0) {
        ok = deliver_stick(argv + 2, &err);
    } else {
        log_error("usage: kmspin-deliver card|card-quickly DELIVERIES CARD, or "
                  "stick DELIVERIES CARD SETUP TOP SERIAL");
        return 2;
    }
    if (!ok)
        log_error("%s", err.text);
    return !ok;
}
