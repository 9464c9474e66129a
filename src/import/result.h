/* The flat file that the helper is building. There is one for each run. */
#pragma once

#include <glib.h>

#include "flat/file.h"

struct result {
    GByteArray *bytes; /* room for the header, then the body */
    GString *sources, *notes;
};

void result_start(struct result *result);
void result_free(struct result *result);

/* Adds zeroed room to the body. The pointer holds until the next call. */
void *result_reserve(struct result *result, size_t size);

/* Call before reading a file or listing a folder, also one that may not exist: the cached result
 * is used for as long as all of them stay as they are now. */
void result_depend_on(struct result *result, const char *path);

void result_append(struct result *result, const void *bytes, size_t size);

void result_note(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Completes result->bytes. Fails if a source has changed in the meantime, except for a catalog:
 * a folder plays while it is being filled. */
bool result_finish(struct result *result, enum flat_kind kind, struct error *err);

/* Maps a file of at most max_bytes and depends on it. */
GBytes *result_read_source(struct result *result, const char *path, int64_t max_bytes,
                           struct error *err);
