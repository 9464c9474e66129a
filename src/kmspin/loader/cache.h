/* The cache of imported files. The helper writes the entries, and limits the cache's size. */
#pragma once

#include <limits.h>

#include "flat/asset.h"

/* Adds to the hash the other things that an entry depends on: kmspin's version and, if path is
 * relative, the working directory. */
uint64_t cache_key(uint64_t hash, const char *path);

/* Writes the path of a key's entry, which need not exist. The path is empty if there is no cache
 * folder. */
void cache_path(uint64_t key, const char *ending, char out[PATH_MAX]);

/* Returns NULL if the entry is missing or damaged, or if one of its sources has changed. This is
 * slow, as it reads the entry and all its sources. stop is as for digest_path(). */
struct asset *cache_load(const char *path, enum flat_kind kind, const atomic_bool *stop);
