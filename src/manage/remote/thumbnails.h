/* Small pictures of the owner's files, and the problems that are found in making them. The helper
 * makes one thumbnail at a time. Thumbnails are kept until kmspin-remote next starts. */
#pragma once

#include "base/problems.h"

struct thumbnails *thumbnails_create(const char *state);
void thumbnails_destroy(struct thumbnails *thumbnails);

struct thumbnail_request {
    const char *top;  /* the content folder */
    const char *path; /* absolute; it may lead into a zip or PDF */
    uint64_t version; /* of the file on the disk */
    /* The version of all other files. If the import had a problem or searched a folder, it is
     * repeated when this changes, as a missing file may have arrived. */
    uint64_t others_version;
    bool is_urgent; /* it goes to the front of the queue */
};

struct thumbnail_state {
    bool is_done;
    uint64_t stamp; /* changes with the thumbnail */
};

/* Queues the thumbnail if need be, and waits for it, but not past until_ns. If the thumbnail is
 * done, any problem with its file is added to problems. */
struct thumbnail_state thumbnails_await(struct thumbnails *thumbnails,
                                        struct thumbnail_request wanted, int64_t until_ns,
                                        struct problems *problems);

/* The path of the WebP file, which exists once a picture has been imported. The caller frees the
 * path. */
char *thumbnails_file(const struct thumbnails *thumbnails, uint64_t version);
