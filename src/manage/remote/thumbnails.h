/* Small pictures of the owner's files, and what is wrong with those that give none. The helper
 * makes them, one at a time, and they last until the next start. */
#pragma once

#include "base/problems.h"

struct thumbnails *thumbnails_create(const char *state);
void thumbnails_destroy(struct thumbnails *thumbnails);

struct thumbnail_request {
    const char *top,
        *path;        /* the content folder, and a whole path; it may lead into a zip or PDF */
    uint64_t version; /* of the file on the disk */
    /* Of all the files that it might have been looking for, if it has a problem or had to search.
     */
    uint64_t others_version;
    bool is_urgent;
};

struct thumbnail_state {
    bool is_done;
    uint64_t stamp; /* changes with the thumbnail */
};

/* Asks for it, and waits until then at most. Once it is done, any problem is added to problems. */
struct thumbnail_state thumbnails_await(struct thumbnails *thumbnails,
                                        struct thumbnail_request wanted, int64_t until_ns,
                                        struct problems *problems);

/* A WebP, once that has found no problem with a picture. The caller frees the path. */
char *thumbnails_file(const struct thumbnails *thumbnails, uint64_t version);
