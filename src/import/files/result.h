/* The flat file that the helper is building. There is one for each run. */
#pragma once

#include <glib.h>

#include "base/problems.h"
#include "flat/request.h"

struct result {
    uint8_t *bytes; /* room for the header, then the body */
    size_t size, capacity;
    GString *sources, *notes, *remarks;
    GHashTable *said, *wholes, *ends; /* so that no finding and no source is listed twice */
    GHashTable *stamps;               /* each source's size and times, by its path */
    const char *root;                 /* as in the request */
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

/* The same for only the end of a file, which changes along with the list of what is in it. What is
 * in a zip always goes by that: the zip's directory has each member's checksum. */
void result_depend_on_end(struct result *result, const char *path);

/* Whether a file has been written to since the result came to depend on it. */
bool result_sources_changed(const struct result *result);

/* For a problem that did not stop the import. A note is the commonest kind: the file at path is
 * shown, but something of it is missing. */
void result_problem(struct result *result, struct problem_subject about, const char *format, ...)
    PRINTF_LIKE(3, 4);
void result_note(struct result *result, const char *path, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A remark is no problem, and only "kmspin check" tells it. That puts the subject's path in front,
 * except for a catalog. */
void result_remark(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Drops the problems and remarks, for an import that starts again. */
void result_forget_findings(struct result *result);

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
