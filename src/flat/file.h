/* The file that kmspin-import hands to kmspin, and that the cache keeps:
 *
 *     header | body | sources | notes
 *
 * It never leaves the machine, so numbers are in native byte order. The writer has handled hostile
 * input, so every reader here checks every size before it uses it. */
#pragma once

#include <sys/stat.h>

#include "base/error.h"

#define FLAT_MAGIC "kmspin\0\0"
/* Raise it when the layout changes, or what an import makes of the same source. */
#define FLAT_VERSION 1

enum flat_kind {
    FLAT_PICTURE = 1,
    FLAT_CATALOG,
    FLAT_MODEL,
    FLAT_POSTER,
};

struct flat_header {
    char magic[8];
    uint32_t version, kind;
    uint64_t body_bytes;
    uint32_t sources_bytes; /* for each file that was read: its stamp, its path and a NUL */
    uint32_t notes_bytes;   /* problems that did not stop the import, each ending in a NUL */
};

/* A view into the file's bytes. */
struct flat_file {
    enum flat_kind kind;
    const uint8_t *body;
    size_t body_bytes;
    const char *sources, *notes;
    size_t sources_bytes, notes_bytes;
};

/* bytes must be aligned to 8. */
bool flat_parse(const void *bytes, size_t size, struct flat_file *file, struct error *err);

/* Changes when the file at path does. 0 if there is none. */
uint64_t flat_stamp(const char *path);

/* Steps through the sources' paths: start *at from 0. NULL at the end. */
const char *flat_next_source(const struct flat_file *file, size_t *at);

/* Whether every source is still as it was when it was read. */
bool flat_is_fresh(const struct flat_file *file);
