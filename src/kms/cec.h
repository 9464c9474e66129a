/* Sending TVs to standby, and waking them, over HDMI-CEC. It never blocks. */
#pragma once

#include "kms/card.h"

#define CEC_ADAPTERS_MAX 8

/* Zero is idle. */
struct cec {
    bool wants_on;
    unsigned unfinished; /* a bit for each /dev/cecN */
    int tries_left;
    int64_t retry_ns;
};

void cec_request(struct cec *cec, bool on);
int64_t cec_wake_ns(const struct cec *cec);

/* Acts on the card's connectors, or on the one that is named. card may be NULL. */
void cec_run(struct cec *cec, const struct kms_card *card, const char *connector, int64_t now_ns);
