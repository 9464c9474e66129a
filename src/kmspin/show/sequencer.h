/* Plays the playlist. The current item is on screen, and the next one loads meanwhile. After a
 * change of content, the current one stays until its replacement has loaded. */
#pragma once

#include "show/failures.h"
#include "show/item_assets.h"

enum sequencer_state {
    SEQUENCER_REPLACING, /* the current item is out of date, or there is none yet */
    SEQUENCER_PLAYING,
    SEQUENCER_SLIDING, /* from the current item to the next */
    SEQUENCER_HOLDING, /* nothing can be played, so the last good picture stays */
};

enum pace {
    PACE_RUNNING,
    PACE_STOPPED,  /* nobody could watch a slide, so it takes no time */
    PACE_SEEKING,  /* the time stands still until all that is on screen then has loaded */
    PACE_STEPPING, /* as running, but the time moves only when it is set */
};

struct moment {
    int64_t time_ns; /* the show's */
    enum pace pace;
    bool is_held; /* by a visitor, so the playlist waits */
    struct nudge nudge;
};

/* Read-only outside sequencer.c. Start it as {library, failures, screens}, which are borrowed. */
struct sequencer {
    struct library *library;
    struct failures *failures;
    const struct screens *screens;
    struct playlist *playlist; /* borrowed; NULL while there is none */

    enum sequencer_state state;
    struct item_assets *current, *replacement, *next;
    /* The first goes up whenever the playlist or the screens change. The others say which of its
     * values the replacement, and the next item, were chosen for. */
    uint64_t revision, replacement_revision, next_revision;
    int64_t replacement_elapsed_ns; /* the moment of its visit that its pictures are for */
    bool wants_to_skip;             /* as soon as the next item has loaded */
    int64_t slide_start_ns, slide_ns;
};

/* What sequencer_run() has done; any of them may be combined. */
enum sequencer_news {
    NEWS_PICTURE = 1 << 0,
    NEWS_NEXT_ITEM = 1 << 1,
    NEWS_FACES = 1 << 2, /* have new pictures, most likely out of sight */
};

void sequencer_clear(struct sequencer *sequencer);

/* Call it with each new playlist, and with the same one when the screens have changed. Returns
 * whether that has changed the picture at once. */
bool sequencer_restart(struct sequencer *sequencer, struct playlist *playlist);

/* Returns false if there is nothing to skip to. */
bool sequencer_skip(struct sequencer *sequencer);

/* Does all that can be done without waiting. Call it after library_run(), and at the wake time,
 * which is the show's. */
unsigned sequencer_run(struct sequencer *sequencer, const struct moment *now);
int64_t sequencer_wake_ns(const struct sequencer *sequencer);

/* Tells the library what is needed first. */
void sequencer_prioritise(const struct sequencer *sequencer);

/* Needs a current item. */
void sequencer_compose(const struct sequencer *sequencer, const struct viewport *viewport,
                       struct composition *composition);
