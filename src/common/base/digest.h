/* A hash of the contents of a file or a folder. It never relies on a time stamp: FAT leaves a
 * folder's times alone when its files change, and a board with no clock repeats the same times
 * every day. */
#pragma once

#include <stdatomic.h>

#include "base/util.h"

struct digest {
    uint64_t hash; /* of a file's bytes, or of a folder's names and sizes; 0 if it is unreadable */
    int64_t size;  /* of a file; 0 for anything else */
    int64_t start; /* the offset in the file at which hashing starts, or DIGEST_ENDS */
};

/* Of a large file, only the size and both ends are hashed. This is for clips, which can take
 * minutes to read, and have their headers and their index at the ends. */
#define DIGEST_ENDS (-1)

/* How many bytes it takes to make the digest again. */
int64_t digest_cost_bytes(struct digest digest);

/* Reads a file from start to its end. Gives up, with a hash of 0, once *stop is true; stop may be
 * NULL. */
struct digest digest_path(const char *path, int64_t start, const atomic_bool *stop);

/* These give the same hash for the same bytes. digest_rest() reads from offset to the end of the
 * file, and returns 0 on failure. */
uint64_t digest_bytes(const void *bytes, size_t size);
uint64_t digest_rest(int fd, int64_t offset, const atomic_bool *stop);

/* The same hash, for bytes that come in pieces. digest_stream_end() frees the stream. */
struct digest_stream *digest_stream_start(void);
void digest_stream_add(struct digest_stream *stream, const void *bytes, size_t size);
uint64_t digest_stream_end(struct digest_stream *stream);
