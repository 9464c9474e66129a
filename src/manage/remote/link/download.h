/* Fetching a file from an HTTPS server, unless it is the file that was fetched last time. The link
 * is a secret, so no message holds any part of it. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"

/* What a server has said that tells one version of its file from another. Either may be empty. */
struct validators {
    char tag[256], modified[64];
};

struct download {
    const char *link;
    /* Takes the next piece, or returns false to end the download. It sets err if that is a
     * failure. */
    bool (*take)(struct download *download, const char *bytes, size_t size, struct error *err);
    void *context;
    const atomic_bool *stop;
    /* A server calls a file unchanged if it is older than the date that it is given, although it
     * may be another file. With this set, the server is given no date. */
    bool doubts_dates;
    struct validators validators; /* those of the last file; afterwards, of this file */

    int64_t announced_bytes; /* or -1 */
    int64_t taken_bytes;     /* before this piece */
    bool is_unchanged;       /* nothing has been taken */
};

bool download_run(struct download *download, struct error *err);
