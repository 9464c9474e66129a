/* Thumbnails and previews of the owner's files, and the problems that are found in making them. One
 * is made at a time, so that they take little memory from the player. */
#pragma once

#include "base/problems.h"
#include "store/inspect.h"

struct thumbnails *thumbnails_create(const char *state);
void thumbnails_destroy(struct thumbnails *thumbnails);

struct thumbnail_request {
    const char *top;  /* the content folder */
    const char *path; /* absolute; it may lead into a zip or PDF */
    uint64_t version; /* of the file on the disk */
    /* The version of all other files. If the import had a problem or searched a folder, it is
     * repeated when this changes, as a missing file may have arrived. */
    uint64_t others_version;

    /* With a view, the picture is drawn as a screen shows it. look stands for all else that goes
     * into that picture, and stays the same over a restart. */
    struct screen_view view;
    uint64_t look;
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

/* Returns the picture as a WebP file. If it has yet to be made, it goes to the front of the queue.
 */
GBytes *thumbnails_fetch(struct thumbnails *thumbnails, struct thumbnail_request wanted,
                         struct error *err);
