/* Noticing, after a boot, that the owner has changed the card. */
#pragma once

#include "store/store.h"

/* With is_quick, it goes by names and sizes, and reads and copies only settings. Otherwise it also
 * reads samples of each file. */
bool card_deliver(const struct store *store, bool is_quick, struct error *err);
