/* The pool has one hard link to each distinct file in the history, named by the file's size and
 * digest, so that a file that comes again takes no more space. The pool is only an index, and may
 * lack any file. An installed system has no pool, as other programs may write into its files. */
#pragma once

#include "store/store.h"

struct pool_key {
    int64_t bytes;
    uint64_t digest;
};

/* The caller frees the path. */
char *pool_folder(const struct store *store);

/* The set of the sizes of the pool's files, as pointers to int64_t. A file of any other size is
 * new. */
GHashTable *pool_sizes(const struct store *store);

/* Creates path as a hard link to the pool's file. Returns false if the pool has no such file. With
 * must_verify, the file's digest is checked first, so that delivering a file again repairs a
 * damaged copy. */
bool pool_take(const struct store *store, struct pool_key key, const char *path, bool must_verify);

/* Call this for a new file that is not yet part of a version. If the pool has a file with the same
 * bytes, path becomes a link to that file. Otherwise the new file is added to the pool. */
void pool_offer(const struct store *store, struct pool_key key, const char *path);

/* Removes the files that nothing else has a link to. */
void pool_collect(const struct store *store);
