/* One import, from the request to the helper's exit status. */
#pragma once

#include "files/cache_entry.h"

typedef bool import_fn(struct result *result, const struct import_request *request,
                       struct error *err);

struct packer {
    repack_fn *pack, *unpack;
};

/* Writes the result to standard output and, unless cache is empty, to that file. After a failure,
 * the last line on standard error says why, and the exit status whether the failure is temporary.
 * packer may be NULL. If it is given and the file holds a packed picture, that is unpacked, and
 * nothing is imported. */
int import_run(import_fn *import, const struct import_request *request, const char *cache,
               const struct packer *packer);
