/* Opening a history, whatever state the last run or an earlier release has left it in. */
#pragma once

#include "store/history.h"

/* Waits for the lock. On an image with no version yet, the SD card becomes the first version. */
struct history *history_open(const struct store *store, struct error *err);

/* Opens the history just long enough to make a draft, which is then filled without the lock. */
struct draft *history_start_draft(const struct store *store, struct error *err);
