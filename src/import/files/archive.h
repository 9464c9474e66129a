/* Reads a zip's members by their paths. Nothing is ever unpacked to a disk. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct archive;

/* Takes ownership of fd. Both ways of opening a zip refuse one whose directory exceeds a limit. */
struct archive *archive_open_file(int fd, int64_t size, struct error *err);
/* Opens a zip in memory. packed_bytes is the space that the zip takes on the disk, which for
 * a zip inside another zip is less than its size. */
struct archive *archive_open_bytes(GBytes *bytes, int64_t packed_bytes, struct error *err);
void archive_close(struct archive *archive);

struct member {
    uint64_t index;
    int64_t bytes, packed_bytes;
};

/* Paths have no slash at either end, and the top folder's path is empty. Both functions return NULL
 * if the path does not exist. */
const struct member *archive_find(const struct archive *archive, const char *path);
const GPtrArray *archive_list(const struct archive *archive, const char *folder);

/* The name of the first member that was left out, or NULL. A member is left out if it is a symbolic
 * link, or if its path leads outside the zip or is too deep. */
const char *archive_stray(const struct archive *archive);

/* Whether any name is neither ASCII nor UTF-8. Such names are read as code page 437. */
bool archive_has_legacy_names(const struct archive *archive);

/* Passes at most the given number of a member's bytes to take(), piece by piece, and stops if
 * take() returns false. A member that is read to its end is verified against its checksum. */
typedef bool archive_piece_fn(void *context, const char *piece, size_t size, struct error *err);
bool archive_stream(struct archive *archive, const struct member *member, int64_t bytes,
                    archive_piece_fn *take, void *context, struct error *err);

/* Reads a member at any place. A compressed member is unpacked from its start again whenever the
 * place moves back. The reader returns the number of bytes, or -1. */
struct member_reader *archive_start_reading(struct archive *archive, const struct member *member);
int64_t archive_read_at(struct member_reader *reader, int64_t offset, void *bytes, size_t size);
void archive_stop_reading(struct member_reader *reader);

/* Like archive_stream(), but collects the bytes in memory. */
GBytes *archive_unpack(struct archive *archive, const struct member *member, int64_t bytes,
                       struct error *err);
