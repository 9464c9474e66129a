/* Noticing, after a boot, that the owner has changed the card. */
#pragma once

#include "base/error.h"

/* With is_quick, it goes by names and sizes, and leaves any copying to a later call. */
bool card_deliver(const char *folder, const char *card, bool is_quick, struct error *err);
