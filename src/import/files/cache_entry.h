/* Reads the cache's entries, and changes a picture's entry to its packed form and back. */
#pragma once

#include "files/result.h"

/* Adds the body of file to result, in the other form. */
typedef bool repack_fn(struct result *result, const struct flat_file *file);

/* Returns the mapping that file points into, or NULL if the entry has no valid layout. With
 * must_be_intact, it also checks the checksum. */
GMappedFile *cache_entry_map(const char *path, bool must_be_intact, struct flat_file *file);

/* Reads only the header. */
bool cache_entry_is_packable(const char *path);

/* On success, result is complete. The caller frees it in either case. */
bool cache_entry_pack(const struct flat_file *file, repack_fn *pack, struct result *result);

/* The same, for an entry that is packed, intact and fresh. It fails for any other entry. */
bool cache_entry_unpack(const char *path, repack_fn *unpack, struct result *result);
