/* Replaces links to the SD card's files with copies, so that a version survives a change to the
 * card. This is done only while the copies would take at most half of the free space. */
#pragma once

#include <stdatomic.h>

#include "store/store.h"

/* Call these without the lock. A failure only leaves links, which a later call tries again. */

/* Copies the smallest files, and only so many that the owner does not notice the wait. */
void card_copies_make_few(const struct store *store);

/* Copies all the files, unless *stop becomes true. It holds the lock only briefly. */
void card_copies_make_all(const struct store *store, const atomic_bool *stop);
