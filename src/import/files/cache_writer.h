/* Writes cache entries, and keeps the cache within its size limit. */
#pragma once

#include "files/cache_entry.h"

/* A failure only makes a later load slower, so it is not reported. If the cache is full and pack is
 * not NULL, pictures are packed to make space. */
void cache_write(const char *path, const struct result *result, repack_fn *pack);

/* The converted copy of a clip, while it is being written. subject and root are absolute. */
struct growing_copy {
    const char *path, *subject, *root;
};

/* Removes entries from the folder of path until size more bytes fit, and returns whether they fit.
 * growing is NULL if the bytes are not for a copy. */
bool cache_make_space(const char *path, int64_t size, const struct growing_copy *growing);
