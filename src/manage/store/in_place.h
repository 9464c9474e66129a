/* Changing versions on an installed system. The current version's files lie in the content folder
 * itself, so they are moved out to its folder in the store, and another version's are moved in. A
 * journal lets the next start finish a change that a power cut has stopped. */
#pragma once

#include "store/history.h"

/* The current version's number. It needs no lock. */
int in_place_current(const struct store *store);
/* The number of the version that was current before, or 0. It needs no lock. */
int in_place_previous(const struct store *store);

/* Sets history->current, after finishing any change that was under way. */
bool in_place_recover(struct history *history, struct error *err);

/* Makes a version current, as steps of the transaction. */
bool in_place_switch(struct history *history, struct transaction *transaction, int number,
                     struct error *err);
