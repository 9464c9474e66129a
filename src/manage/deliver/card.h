/* Delivers the changes that the owner has made to the SD card, after a boot. */
#pragma once

#include "store/store.h"

/* With is_quick, it compares only names and sizes, and reads no file but the settings. Otherwise it
 * also reads samples of each file. */
bool card_deliver(const struct store *store, bool is_quick, struct error *err);
