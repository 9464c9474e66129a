/* Plays the playlist: it replaces, plays and changes over items, whatever their kind. The current
 * item is on screen, and the next item loads meanwhile. After a change of content, the current item
 * stays until its replacement has loaded. */
#pragma once

#include "show/engine/failures.h"
#include "show/items/live_item.h"

enum sequencer_state {
    SEQUENCER_REPLACING, /* the current item is out of date, or there is none yet */
    SEQUENCER_PLAYING,
    SEQUENCER_IN_TRANSITION, /* from the current item to the next */
    SEQUENCER_STALLED,       /* nothing can be played, so the last good picture stays */
};

/* What someone has asked to see next. */
struct choice {
    int item;
    int picture; /* in the item's album; -1 is the last */
    bool is_backward;
    bool is_visitors; /* so the show stays on it for long enough to read its caption */
};

/* It is read-only outside sequencer.c. To start one, set the first three members, which are
 * borrowed, and leave the rest zero. */
struct sequencer {
    struct library *library;
    struct failures *failures;
    const struct screens *screens;
    struct playlist *playlist; /* borrowed; NULL while there is none */

    enum sequencer_state state;
    struct live_item *current, *replacement, *next;
    uint64_t revision; /* goes up whenever the playlist or the screens change */
    uint64_t replacement_revision, next_revision; /* the revision for which each item was chosen */
    int64_t replacement_elapsed_ns; /* the moment of the visit for which the replacement loads */
    bool replacement_starts_afresh;
    bool wants_to_skip;             /* as soon as the next item has loaded */
    bool has_choice, is_choice_new; /* the next item is the choice, or has yet to become it */
    struct choice choice;
    int64_t paused_until_ns; /* a visitor's choice stays until then */

    int64_t transition_start_ns, transition_ns;
    enum transition_style style;
    bool is_backward;
};

/* What sequencer_run() has done. The flags may be combined. */
enum sequencer_news {
    NEWS_PICTURE = 1 << 0,   /* the screen has to be drawn again */
    NEWS_NEXT_ITEM = 1 << 1, /* a transition has ended */
    NEWS_SLOTS = 1 << 2,     /* the current item has new pictures, most likely out of sight */
};

void sequencer_clear(struct sequencer *sequencer);

/* Call it with each new playlist, and with the same playlist when the screens have changed. Returns
 * whether the picture has changed at once. */
bool sequencer_restart(struct sequencer *sequencer, struct playlist *playlist);

/* Returns false if there is nothing to skip to. */
bool sequencer_skip(struct sequencer *sequencer);

/* Goes there as soon as it has loaded. If nothing is on screen yet, the show starts there. A new
 * playlist cancels the choice. */
void sequencer_choose(struct sequencer *sequencer, struct choice choice);

/* Whether a choice is waiting, or a transition is under way. */
bool sequencer_is_leaving(const struct sequencer *sequencer);

/* Does all that can be done without waiting. Call it after library_run(), and at the wake time. */
unsigned sequencer_run(struct sequencer *sequencer, const struct moment *now);
int64_t sequencer_wake_ns(const struct sequencer *sequencer); /* in the show's time */

/* Tells the library what to import first, and what must be on the GPU. */
void sequencer_declare_needs(const struct sequencer *sequencer, const struct moment *now);

/* There must be a current item. */
void sequencer_compose(const struct sequencer *sequencer, const struct viewport *viewport,
                       struct composition *composition);
