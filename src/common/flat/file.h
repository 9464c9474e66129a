/* The file that kmspin-import hands to kmspin, and that the cache keeps:
 *
 *     header | body | sources | notes | remarks
 *
 * It never leaves the machine, so numbers are in native byte order. The writer has handled hostile
 * input, so every reader here checks every size before it uses it. */
#pragma once

#include "base/digest.h"
#include "base/error.h"

#define FLAT_MAGIC "kmspin\0" /* eight bytes, counting the terminating NUL */
/* Raise this when the layout changes, or when the same source is imported to a different
 * result. */
#define FLAT_VERSION 15

#define FLAT_OTHER_RELEASE "kmspin-import is from another release; install both together"

enum flat_kind {
    FLAT_PICTURE = 1,
    FLAT_CATALOG,
    FLAT_MODEL,
    FLAT_POSTER,
    FLAT_ENVIRONMENT,
    FLAT_CLIP_MEMO, /* which the helper caches for itself */
    FLAT_BYTES,     /* the body is a file as it is */
    /* A compressed FLAT_PICTURE in a full cache, which only the helper reads. */
    FLAT_PACKED_PICTURE,
};

/* Whether a full cache may compress a picture, and whether that may change the pixels. */
enum flat_packing {
    PACKING_NONE,
    PACKING_EXACT,
    PACKING_FOR_PHOTO,
};

/* A valid entry stays in the cache for at least this long after it was written or loaded. Otherwise
 * a playlist that is larger than the cache would rewrite the cache endlessly, and wear out the SD
 * card. */
#define FLAT_KEPT_S 86400

struct flat_header {
    uint64_t checksum; /* of all that follows it */
    char magic[8];
    uint32_t version;
    uint16_t kind;
    uint16_t is_incomplete; /* a temporary failure left something out, so do not cache it */
    uint64_t body_bytes;
    uint32_t sources_bytes; /* for each file that was read: its digest, its path and a NUL */
    uint32_t notes_bytes;   /* problems that did not stop the import, each packed, with a NUL */
    /* Remarks are stored like notes. They are what "kmspin check" reports that is not a problem,
     * such as which files are left out. */
    uint32_t remarks_bytes;
    uint32_t packing; /* an enum flat_packing */
};

/* The files and folders that something was made from. */
struct flat_sources {
    const char *records;
    size_t size;
};

struct flat_source {
    const char *path;
    struct digest digest;
};

/* A view into the file's bytes. */
struct flat_file {
    enum flat_kind kind;
    enum flat_packing packing;
    bool is_incomplete;
    const uint8_t *body;
    size_t body_bytes;
    struct flat_sources sources;
    const char *notes, *remarks;
    size_t notes_bytes, remarks_bytes;
};

/* bytes must be aligned to 8. Checks the layout, and leaves the checksum to flat_is_intact(). */
bool flat_parse(const void *bytes, size_t size, struct flat_file *file, struct error *err);

/* Fills in the magic, the version and the checksum of a file that is otherwise complete. */
void flat_seal(void *bytes, size_t size);

/* Reads the whole file, and compares it with its checksum. stop is as for digest_path(). */
bool flat_is_intact(int fd, const atomic_bool *stop);

/* Steps through the sources. Start with *at at 0. Returns false at the end. */
bool flat_next_source(struct flat_sources sources, size_t *at, struct flat_source *source);

/* Whether the file on the disk, which may be a zip that path leads into, has gone or now has
 * another size. That is quick to find out, and misses some changes. */
bool flat_source_has_other_size(const char *path, int64_t size);

/* Reads every source, and returns whether they are all unchanged. */
bool flat_is_fresh(struct flat_sources sources, const atomic_bool *stop);
