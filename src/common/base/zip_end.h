/* The records that end a zip. Libraries read a zip's whole directory before they can say how large
 * it is, so it is measured here first. */
#pragma once

#include "base/util.h"

#define ZIP_TAIL_BYTES (65535 + 128)      /* the longest comment, and the records before it */
#define ZIP_DIRECTORY_MAX_BYTES (6 << 20) /* ample for the limit on files */

struct zip_directory {
    uint64_t bytes;
    int64_t end; /* the offset of the first byte after the directory */
};

/* Finds the directory from the last bytes of a zip. directory->end counts from the start of tail.
 * Returns false if the bytes are not the end of a zip. */
bool zip_find_directory(const uint8_t *tail, size_t size, struct zip_directory *directory);

/* Like zip_find_directory(), for an open file of this size. directory->end counts from the start of
 * the file. */
bool zip_read_directory(int fd, int64_t size, struct zip_directory *directory);

/* The offset at which the zip's directory starts. If the file is no zip, or its directory is too
 * large, this is the offset of its last ZIP_TAIL_BYTES. */
int64_t zip_directory_start(int fd, int64_t size);
