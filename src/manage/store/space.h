/* The free space on the store's disk, and what is removed to make more: first the trash, and then
 * the versions that are plain copies of an SD card or a stick, each from the oldest.
 *
 * A reserve is kept free, so that a record or a setting can be written on a full disk. A change may
 * borrow most of the reserve, so that nothing has to be removed until that change has succeeded. */
#pragma once

#include "store/history.h"

/* What is free now, less the reserve. It is negative while some of the reserve is borrowed. */
int64_t space_free_bytes(const struct store *store);

/* What would be free after removing everything that may be removed. */
int64_t space_most_bytes(const struct store *store);

/* Whether so many more bytes can be written at once, if need be into the reserve. */
bool space_can_write(const struct store *store, int64_t bytes);

/* Whether so many more bytes can be kept. If not, err->code is ENOSPC, and err says what to do. */
bool space_check(const struct store *store, int64_t bytes, struct error *err);

/* Tells the owner what to do about too little space. */
const char *space_advice(const struct store *store);

/* The error's text for the owner. If the disk is full, advice replaces the name of the file that
 * could not be written. */
const char *space_explain(const struct error *err);

/* Calls space_check(), and removes only as much as space_can_write() needs. Call it only for
 * something that has been checked in every other way. */
bool space_make(struct history *history, int64_t bytes, struct error *err);

/* After a change has succeeded, this frees the reserve again if it can. */
void space_regain_reserve(struct history *history);
