/* Puts copies in the place of links to the card's files, so that a version outlasts a change to the
 * card. That is done only while the copies would take at most half of the free room. */
#pragma once

#include <stdatomic.h>

#include "store/store.h"

/* Call these without the lock. A failure only leaves links, which a later call tries again. */

/* As many of the smallest files as an owner would not notice waiting for. */
void card_copies_make_few(const struct store *store);

/* All of them, unless *stop becomes true. The lock is held only for moments. */
void card_copies_make_all(const struct store *store, const atomic_bool *stop);
