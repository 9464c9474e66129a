/* How much more the store's disk can take, and what gives way for more: first the trash, and then
 * the versions that are plain copies of a card or a stick, each from the oldest.
 *
 * A reserve is kept free, so that a record or a setting can be written on a full disk. A change may
 * borrow most of it. Then nothing has to give way until that change has succeeded. */
#pragma once

#include "store/history.h"

/* What is free now, less the reserve. It is negative while some of the reserve is borrowed. */
int64_t space_free_bytes(const struct store *store);

/* The same once all has given way that can. */
int64_t space_most_bytes(const struct store *store);

/* Whether so many more bytes can be written at once, if need be into the reserve. */
bool space_can_write(const struct store *store, int64_t bytes);

/* Whether so many more bytes can be kept. If not, err->code is ENOSPC, and err says what to do. */
bool space_check(const struct store *store, int64_t bytes, struct error *err);

/* What the owner can do about too little room. */
const char *space_advice(const struct store *store);

/* For the owner, who has no use for the name of the file at which the disk filled up. */
const char *space_explain(const struct error *err);

/* Calls space_check(), and removes only as much as space_can_write() needs. Call it only for
 * something that has been checked in every other way. */
bool space_make(struct history *history, int64_t bytes, struct error *err);

/* After a change has succeeded, this frees the reserve again if it can. */
void space_regain_reserve(struct history *history);
