/* The flat file that the helper is building. There is one for each run. */
#pragma once

#include <glib.h>

#include "base/problems.h"
#include "flat/request.h"

struct result {
    uint8_t *bytes; /* space for the header, then the body */
    size_t size, capacity;
    GString *sources, *notes, *remarks;
    GHashTable *said, *wholes, *ends; /* sets that prevent duplicate findings and sources */
    GHashTable *stamps;               /* each source's size and change time, by its path */
    const char *root;                 /* as in the request */
    const char *cache;                /* see import_request_write() */
    enum flat_packing packing;
    bool is_incomplete;
};

void result_start(struct result *result, const char *root);
void result_free(struct result *result);

/* Adds zeroed space to the body. The pointer is valid until the result next grows. */
void *result_reserve(struct result *result, size_t size);
void result_append(struct result *result, const void *bytes, size_t size);

/* Call this before reading a file or listing a folder, even if it may not exist. The cached result
 * stays valid for as long as none of these sources changes. */
void result_depend_on(struct result *result, const char *path);

/* The same, but only the end of the file counts, where a zip or a PDF has its directory. A path
 * into a zip is always treated this way, as the zip's directory holds each member's checksum. */
void result_depend_on_end(struct result *result, const char *path);

/* The same for a clip: see DIGEST_ENDS. */
void result_depend_on_clip(struct result *result, const char *path);

/* Whether a file has been written to since the result came to depend on it. */
bool result_sources_changed(const struct result *result);

/* Records a problem that did not stop the import. */
void result_problem(struct result *result, struct problem_subject about, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Records the commonest kind of problem: the file at path is shown, but part of it is missing. */
void result_note(struct result *result, const char *path, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A remark is not a problem, and only "kmspin check" prints it. That command puts the subject's
 * path in front of each remark, except for a catalog's remarks. */
void result_remark(struct result *result, const char *format, ...) PRINTF_LIKE(2, 3);

/* Drops the problems and remarks, for an import that starts again. */
void result_forget_findings(struct result *result);

/* Call this when the import continues without something that failed. If the cause is temporary, the
 * result is shown but not cached, and kmspin asks for it again. */
void result_go_without(struct result *result, const struct error *cause);

/* Gives the result the sources, notes and remarks of a file whose body it holds in another form. */
void result_inherit(struct result *result, const struct flat_file *file);

/* Completes result->bytes. */
void result_finish(struct result *result, enum flat_kind kind);

/* Maps a file of at most max_bytes, which must be inside the root. */
GBytes *result_map_file(struct result *result, const char *path, int64_t max_bytes,
                        struct error *err);
/* Like result_map_file(), and also makes the result depend on the file. */
GBytes *result_read_source(struct result *result, const char *path, int64_t max_bytes,
                           struct error *err);
