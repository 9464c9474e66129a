/* The records that end a zip. Libraries read a zip's whole directory before they can say how large
 * it is, so it is measured here first. */
#pragma once

#include "base/util.h"

#define ZIP_TAIL_BYTES (65535 + 128)      /* the longest comment, and the records before it */
#define ZIP_DIRECTORY_MAX_BYTES (6 << 20) /* ample for the limit on files */

struct zip_directory {
    uint64_t bytes;
    int64_t end; /* the offset of the first byte after it */
};

/* In the last bytes of a zip, from whose start the offset counts. False if they are no zip's. */
bool zip_find_directory(const uint8_t *tail, size_t size, struct zip_directory *directory);

/* The same in a file of this size. */
bool zip_read_directory(int fd, int64_t size, struct zip_directory *directory);

/* Where the directory of the zip in this file starts; for any other file, its last part. */
int64_t zip_directory_start(int fd, int64_t size);
