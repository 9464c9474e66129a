/* Finding the card to use. Card numbers change between boots, so all are tried. */
#pragma once

#include "kms/card.h"

struct kms_search {
    struct kms_card *cards[KMS_CARDS_MAX]; /* those that can drive a display */
    int count;
    int best; /* an index, or -1 with no cards */
    /* The first card that would not open, or why there is none. Empty if all is well. */
    struct error trouble;
    bool worth_retrying; /* the trouble may pass with no hotplug event to say so */
};

/* Leaves out the card that the caller holds already, if any. */
void kms_search_cards(const struct display_wish *wish, const struct kms_card *held,
                      struct kms_search *search);

/* Closes the cards that the caller has not replaced with NULL. */
void kms_search_end(struct kms_search *search);
