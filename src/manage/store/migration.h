/* Converts a store whose records have format=1. That format keeps only the current and the previous
 * version, and the content of either may be one link to the SD card's whole folder. */
#pragma once

#include "store/history.h"

/* The current version's record is rewritten last, and every step before that can be repeated. So
 * after a power cut, this simply runs again. */
bool migration_run(struct history *history, struct error *err);
