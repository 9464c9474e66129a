/* One hard link to each distinct file in the history, named by its size and its digest, so that a
 * file that comes again takes no more room. The pool is only an index, and may lack any file. An
 * installed system has none, as other programs may write into its files. */
#pragma once

#include "store/store.h"

struct pool_key {
    int64_t bytes;
    uint64_t digest;
};

/* The caller frees the path. */
char *pool_folder(const struct store *store);

/* The set of sizes that it has, as pointers to int64_t. A file of any other size is new. */
GHashTable *pool_sizes(const struct store *store);

/* Makes the new file path a link to the pool's. Returns false if there is none. With must_verify,
 * the pool's file is read first, so that bringing a file again mends a damaged copy. */
bool pool_take(const struct store *store, struct pool_key key, const char *path, bool must_verify);

/* For a new file that is not yet part of a version. If the pool has the same bytes, path becomes a
 * link to those. Otherwise the pool gets this file. */
void pool_offer(const struct store *store, struct pool_key key, const char *path);

/* Removes the files that nothing else has a link to. */
void pool_collect(const struct store *store);
