/* A zip's members, by their paths. Nothing is ever written to a disk. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct archive;

/* These refuse one that is over a limit, from its directory alone. The first takes the descriptor.
 * packed_bytes is what it takes on the disk, which for a zip in a zip is less than its size. */
struct archive *archive_open_file(int fd, int64_t size, struct error *err);
struct archive *archive_open_bytes(GBytes *bytes, int64_t packed_bytes, struct error *err);
void archive_close(struct archive *archive);

struct member {
    uint64_t index;
    int64_t bytes, packed_bytes;
};

/* Paths have no slash at either end, and the top folder's is empty. These give NULL for what is
 * not there. */
const struct member *archive_find(const struct archive *archive, const char *path);
const GPtrArray *archive_list(const struct archive *archive, const char *folder);

/* The first member that is left out, as it is a link or its path leads out or too deep; or NULL. */
const char *archive_stray(const struct archive *archive);

/* Whether any name is neither ASCII nor UTF-8. Those are read as code page 437. */
bool archive_has_legacy_names(const struct archive *archive);

/* Hands over up to so many of a member's bytes, piece by piece, for as long as take() agrees. A
 * member that is read to its end is checked against its checksum. */
typedef bool archive_piece_fn(void *context, const char *piece, size_t size, struct error *err);
bool archive_stream(struct archive *archive, const struct member *member, int64_t bytes,
                    archive_piece_fn *take, void *context, struct error *err);

/* The same, into memory. */
GBytes *archive_unpack(struct archive *archive, const struct member *member, int64_t bytes,
                       struct error *err);
