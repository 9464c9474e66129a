/* Small pictures of the owner's files, and what is wrong with those that give none. The helper
 * makes them, one at a time, and they last until the next start. */
#pragma once

#include "base/error.h"

struct thumbnails *thumbnails_create(const char *state);
void thumbnails_destroy(struct thumbnails *thumbnails);

struct thumbnail_wish {
    const char *top,
        *path;        /* the content folder, and a whole path; it may lead into a zip or PDF */
    uint64_t version; /* of the file on the disk */
    bool is_urgent;
};

/* Asks for it, and waits until then at most. Returns its problem, which is empty if there is none,
 * or NULL if that is not yet known. The caller frees it. */
char *thumbnails_await(struct thumbnails *thumbnails, struct thumbnail_wish wish, int64_t until_ns);

/* A WebP, once that has found no problem with a picture. The caller frees the path. */
char *thumbnails_file(const struct thumbnails *thumbnails, uint64_t version);
