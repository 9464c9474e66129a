/* The order and timing of a playlist's items. Times are the show's, which start at 0. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Durations are asked for as they are needed, as each duration may mean reading a folder's
 * settings. */
struct timeline {
    int count;
    int64_t (*duration_ns)(void *context, int item); /* 0 for an item that is left out */
    void *context;
    /* How long an item's first so many visits last together, if its visits differ from its
     * duration. Otherwise it returns -1. May be NULL. */
    int64_t (*spent_ns)(void *context, int item, int64_t rounds);
};

/* How long an item's first so many visits last together. */
int64_t timeline_spent_ns(struct timeline timeline, int item, int64_t rounds);

/* One showing of an item. Its own time stands still between visits, so that its spin and its
 * album go on from where they stopped. */
struct visit {
    int item;
    int64_t round;      /* how often the playlist has started again */
    int64_t start_ns;   /* when it has fully arrived */
    int64_t zero_ns;    /* when its own time would have been 0 */
    int picture_offset; /* by how many pictures its album is ahead, because someone chose a picture
                         */
};

/* Where an undisturbed show is at a time. Returns false if every item is left out. */
bool timeline_seek(struct timeline timeline, int64_t time_ns, struct visit *visit);

/* The visit that follows, which is the same item again if there is no other, starting on time. */
bool timeline_next(struct timeline timeline, const struct visit *visit, struct visit *next);

/* The item that comes before this item, which is the same item again if there is no other. */
int timeline_previous(struct timeline timeline, int item);

/* Moves a visit in time, leaving it at the same point of its own time. */
void visit_start_at(struct visit *visit, int64_t start_ns);
