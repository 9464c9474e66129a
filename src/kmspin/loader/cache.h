/* Where imports are kept. The helper writes them, and keeps the cache within bounds. */
#pragma once

#include <limits.h>

#include "flat/asset.h"

/* Adds what else decides an entry: the release, and where path starts, if it is relative. */
uint64_t cache_key(uint64_t hash, const char *path);

/* The file for a key, whether or not it exists. Empty if there is nowhere to keep one. */
void cache_path(uint64_t key, char out[PATH_MAX]);

/* NULL if it is missing or damaged, or if one of its sources has changed. It reads the entry and
 * all of those, so it is slow. stop is as for digest_path(). */
struct asset *cache_load(const char *path, enum flat_kind kind, const atomic_bool *stop);
