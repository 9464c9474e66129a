/* The motion that the cube and models share: an even spin, or quarter turns between stops. Times
 * are the show's unless they are called the item's own. */
#pragma once

#include "show/items/live_item.h"

/* The start of the struct of every kind that stands on the turntable. The other members matter only
 * for a look with stops, where the object goes no further than its stop until it is sent on. */
struct turntable {
    struct live_item live;
    int64_t stop;
    int64_t last_stop;    /* where the visit ends */
    bool is_turning;      /* toward stop */
    bool is_alone;        /* nothing else plays, so its visit never ends */
    int64_t last_rest_ns; /* how long it stood at the stop before */

    /* Some pictures rest for longer than the look's pause, and a short clip for less. The item's
     * own time then stands still or jumps, so the scene need not know of it. */
    int64_t *extra_rests_ns; /* for each picture of the album; NULL for none */
    int album_count;
    int64_t delay_ns; /* the sum of the extra rests of this visit before the current stop */
};

/* Returns the item's own time at the start. live.varies_by_visit, the album's count and its extra
 * rests must have been set. */
int64_t turntable_start(struct turntable *table, struct playlist *playlist,
                        struct item_start start);

/* How long the object is to stand at a stop. */
int64_t turntable_rest_ns(const struct turntable *table, int64_t stop);

/* These two are operations of struct item_ops. */
struct movement turntable_movement(const struct live_item *live);
void turntable_move_on(struct live_item *live, int64_t time_ns);

/* How long so many quarter turns take, with their rests. The look must spin. */
int64_t turntable_quarter_turns_ns(const struct turntable *table, int64_t count);
