/* Noticing, after a boot, that the owner has changed the card. */
#pragma once

#include "base/error.h"

/* With is_quick, it goes by names and sizes, and leaves any copying to a later call. */
bool card_deliver(const char *folder, const char *card, bool is_quick, struct error *err);

/* When a stick has taken the card's place, its bytes have yet to be read. This does that. */
bool card_finish_fingerprint(const char *folder, const char *card, struct error *err);
