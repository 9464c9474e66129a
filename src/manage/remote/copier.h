/* A thread that copies the card's files into the history; see store/card_copies.h. */
#pragma once

#include "store/store.h"

struct copier *copier_start(const struct store *store);
void copier_stop(struct copier *copier);

/* It also looks by itself now and then, as kmspin-deliver leaves it work too. */
void copier_wake(struct copier *copier);
