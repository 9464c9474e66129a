/* Fetching a file from an HTTPS server, unless it is the file that was fetched last time. The link
 * is a secret, so no message holds any part of it. */
#pragma once

#include <stdatomic.h>

#include "store/store.h"

/* What a server has said that tells one version of its file from another. Either may be empty. */
struct validators {
    char tag[256], modified[64];
};

struct download {
    const char *link;
    const struct store *store; /* whose disk takes the file */
    int fd;
    const atomic_bool *stop;
    /* A server calls a file unchanged if it is older than the date that it is given, although it
     * may be another file. With this set, the server is given no date. */
    bool doubts_dates;
    struct validators validators; /* those of the last file; afterwards, of this file */
    bool is_unchanged;            /* nothing has been written */
};

bool download_run(struct download *download, struct error *err);
