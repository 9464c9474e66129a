/* Where imports are kept. The helper writes them, and keeps the cache within bounds. */
#pragma once

#include <limits.h>

#include "assets/asset.h"

/* The file for a key, whether or not it exists. False if there is nowhere to keep one. */
bool cache_path(uint64_t key, char out[PATH_MAX]);

/* NULL if it is missing, broken, or older than one of its sources. */
struct asset *cache_load(const char *path, enum flat_kind kind);
