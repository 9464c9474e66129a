/* A thread that copies the SD card's files into the history; see store/card_copies.h. */
#pragma once

#include "store/store.h"

struct copier *copier_start(const struct store *store);
void copier_stop(struct copier *copier);

/* Makes the thread look for work soon. It also looks periodically, as kmspin-deliver leaves files
 * for it to copy too. */
void copier_wake(struct copier *copier);
