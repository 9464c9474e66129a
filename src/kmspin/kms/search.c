#include "kms/search.h"

#include <errno.h>

#include "base/advice.h"

static int merit(const struct kms_card *card, const struct display_wish *wish) {
    return 2 * (int)kms_rank_card(&card->found, wish) + kms_card_is_master(card);
}

static void try_card(const char *path, const struct display_wish *wish, const struct kms_card *held,
                     struct kms_search *search) {
    if (held && kms_node_is(held->fd, path))
        return;
    struct error err;
    struct kms_card *card = kms_card_open(path, wish->api, &err);
    if (card) {
        if (search->best < 0 || merit(card, wish) > merit(search->cards[search->best], wish))
            search->best = search->count;
        search->cards[search->count++] = card;
    } else if (!search->trouble.text[0] && (err.code != EOPNOTSUPP || wish->device[0])) {
        /* udev sets permissions and makes links some time after the kernel's event. */
        search->trouble = err;
        search->worth_retrying = err.code != EOPNOTSUPP;
    }
}

void kms_search_cards(const struct display_wish *wish, const struct kms_card *held,
                      struct kms_search *search) {
    *search = (struct kms_search){.best = -1};
    char paths[KMS_CARDS_MAX][KMS_PATH_SIZE];
    int count = wish->device[0] ? 0 : kms_node_list(paths);
    for (int i = 0; i < count; i++)
        try_card(paths[i], wish, held, search);
    if (wish->device[0])
        try_card(wish->device, wish, held, search);

    if (search->count == 0 && !held && !search->trouble.text[0])
        error_set(&search->trouble, "%s; %s",
                  count ? "no card in /dev/dri can drive a display"
                        : "there is no card in /dev/dri",
                  advice_on_drivers(
                      "load the board's KMS driver (on Raspberry Pi OS: dtoverlay=vc4-kms-v3d)"));
}

void kms_search_end(struct kms_search *search) {
    for (int i = 0; i < search->count; i++)
        kms_card_close(search->cards[i]);
    search->count = 0;
}
