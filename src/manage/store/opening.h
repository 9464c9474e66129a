/* Opening a history, whatever state the last run or an earlier release has left it in. */
#pragma once

#include "store/history.h"

/* Waits until nobody else has it open. An image with no version yet gets its card as the first. */
struct history *history_open(const struct store *store, struct error *err);

/* Opens it just long enough to make a draft, which is then filled without the lock. */
struct draft *history_start_draft(const struct store *store, struct error *err);
