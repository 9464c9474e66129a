/* The flat file that the helper is building. There is one for each run. */
#pragma once

#include <glib.h>

#include "flat/request.h"

#define EMPTY_FILE "the file is empty; copy it again"

struct result {
    uint8_t *bytes; /* room for the header, then the body */
    size_t size, capacity;
    GString *sources, *notes;
    GHashTable *stamps; /* each source's size and times, by its path */
    const char *root;   /* as in the request */
    bool is_incomplete;
};

void result_start(struct result *result, const char *root);
void result_free(struct result *result);

/* Adds zeroed room to the body. The pointer holds until the next call. */
void *result_reserve(struct result *result, size_t size);
void result_append(struct result *result, const void *bytes, size_t size);

/* Call before reading a file or listing a folder, also one that may not exist: the cached result
 * is used for as long as all of them hold what they hold now. */
void result_depend_on(struct result *result, const char *path);

/* Whether a file has been written to since the result came to depend on it. */
bool result_sources_changed(const struct result *result);

void result_note(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts the path in front, unless the text starts with it. */
void result_note_about(struct result *result, const char *path, const char *text);

/* Call when the import goes on without something. If the cause is temporary, the result is shown,
 * but it is not cached, and kmspin asks for it again. */
void result_go_without(struct result *result, const struct error *cause);

/* Completes result->bytes. */
void result_finish(struct result *result, enum flat_kind kind);

/* Maps a file of at most max_bytes, inside the root. The second also depends on it. */
GBytes *result_map_file(struct result *result, const char *path, int64_t max_bytes,
                        struct error *err);
GBytes *result_read_source(struct result *result, const char *path, int64_t max_bytes,
                           struct error *err);
