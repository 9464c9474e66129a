/* An item during one visit, with the library's entries that it needs. This is all that the
 * sequencer knows of an item. What differs between kinds of item is behind kind.h. */
#pragma once

#include "show/items/overlay_assets.h"
#include "show/playlist/playlist.h"

#define SLOTS_MAX FACE_COUNT

/* A place for one of the owner's files, and the overlays that go with that file. */
struct slot {
    struct library_entry *entry;
    char *caption; /* NULL while the slot is not in use */
    /* A shaped face has to load before its placing, and so its overlays, can be known. */
    bool has_overlays;
    enum placing placing;
    struct overlay_assets overlays[OVERLAY_COUNT];
};

/* Any entry may be NULL. The sequencer may move the visit and set is_withdrawn. */
struct live_item {
    const struct item_ops *ops;
    struct library *library;
    struct screens screens;
    struct item item;
    struct visit visit;
    int64_t visit_ns;  /* how long this visit lasts, if its clips decide that; otherwise 0 */
    bool is_withdrawn; /* it has expired, so nothing of it is shown while its replacement loads */
    bool varies_by_visit; /* another visit would bring other pictures into view */
    bool awaits_gpu;      /* it cannot ask for its files until the GPU's budget is known */
    int detail_px;        /* the most pixels that one of its pictures can cover */

    struct slot slots[SLOTS_MAX];    /* a cube has a slot for each face, and a model has one slot */
    struct slot upcoming[SLOTS_MAX]; /* what each slot is to show next */
    struct library_entry *stand_ins[SLOTS_MAX]; /* the last good files, while a slot's is lost */
    struct library_entry *environment, *lighting;
    struct overlay_assets backdrop;
    uint64_t seen_version; /* of the library */
};

/* The point in a visit at which an item is to start. */
struct item_start {
    struct visit visit;
    int64_t elapsed_ns;    /* since the start of the visit */
    bool may_have_overrun; /* it is on screen already, and may have gone past the visit's end */
    bool is_chosen;        /* someone has chosen the picture that the visit starts with */
    int picture;           /* its place in the album; -1 is the last */
    bool is_carried_on;    /* that picture is on screen already: see live_item_carry_on() */
    bool starts_afresh;    /* its file is new, so the visit starts only once that has loaded */
};

/* Asks the library for all that the item shows at that point. */
struct live_item *live_item_create(struct library *library, struct playlist *playlist,
                                   const struct screens *screens, struct item_start start);
void live_item_destroy(struct live_item *live); /* accepts NULL */

/* ---- Its entries ---- */

/* Each slot and each upcoming slot has a file, and its overlays for each screen. */
#define ITEM_ENTRIES_MAX ((2 * SLOTS_MAX + 1) * (1 + OVERLAY_COUNT * SCREENS_MAX))

struct item_entries {
    struct library_entry *all[ITEM_ENTRIES_MAX];
    int count;
    int needed_count; /* so many entries at the start of the list must load before it is shown
                       */
};

/* This function and the next five accept NULL, and count it as an item with no entries. */
void live_item_entries(const struct live_item *live, struct item_entries *entries);

/* Whether it has to wait for a file before it can be shown. */
bool live_item_is_loading(const struct live_item *live);

/* Whether it is loading, or a file that it needs is being checked for changes. */
bool live_item_is_pending(const struct live_item *live);

/* Whether the import of a slot's file has failed. */
bool live_item_has_lost_file(const struct live_item *live);

/* Returns whether an entry may have got a result since the last call, and asks for whatever had to
 * wait for such a result. */
bool live_item_take_news(struct live_item *live);

void live_item_prioritise(const struct live_item *live, enum priority priority);

/* Wherever a file of its own is lost, it borrows what the item before it showed there. */
void live_item_stand_in(struct live_item *live, const struct live_item *before);

/* Whether it shows files from the content folder, and the playlist still lists all of them. */
bool live_item_shows_listed_files(const struct live_item *live, const struct playlist *playlist);

/* ---- Playing. Times are the show's. ---- */

enum pace {
    PACE_RUNNING,
    PACE_STOPPED,  /* no display is lit, so a transition takes no time */
    PACE_SEEKING,  /* the time stands still until all that is on screen at that time has loaded */
    PACE_STEPPING, /* like PACE_RUNNING, but the time moves only when it is set */
};

struct moment {
    int64_t time_ns;
    enum pace pace;
    bool is_steered; /* a visitor is turning the object, so the playlist waits */
    struct nudge nudge;
};

/* An item may divide its visit into movements, such as the quarter turns between stops. The
 * sequencer says when each movement starts, and does not start a transition in the middle of one.
 */
struct movement {
    struct item_clock clock;
    bool is_under_way;
    bool is_last;   /* no further movement belongs to this visit */
    int64_t due_ns; /* when this movement ends, or else when the next may start; or NEVER_NS */
    bool is_moving; /* the picture changes with time, in a movement or in an even spin */
};

struct movement live_item_movement(const struct live_item *live);

/* Changes the start of the item's replacement where that is needed for what is in front to go on
 * undisturbed, although the album has changed. */
void live_item_carry_on(const struct live_item *live, struct playlist *playlist, int64_t time_ns,
                        struct item_start *start);

/* Whether a shader that changes with time is in view while it rests, or at any time if it spins. */
bool live_item_has_moving_shader(const struct live_item *live);

/* Whether any of its faces has a clip. Accepts NULL. */
bool live_item_has_clip(const struct live_item *live);

/* What the item has in front at a moment or, during a turn, what is coming to the front. */
struct position {
    int picture, count; /* in its album; the count is 1 if there is no picture to choose */
    int slot;
};

struct position live_item_position(const struct live_item *live, int64_t time_ns);

/* Ends the movement that is under way, or else starts the next movement. */
void live_item_move_on(struct live_item *live, int64_t time_ns);

/* Asks for the pictures that come next, and shows those that have arrived and can be changed
 * unseen. Returns whether it has changed a picture. */
bool live_item_change_pictures(struct live_item *live, const struct playlist *playlist,
                               const struct moment *now);

/* Drops the upcoming pictures that the playlist has left out. */
void live_item_follow_playlist(struct live_item *live, const struct playlist *playlist,
                               bool has_playlist_changed);

/* Tells the library what the item shows now and during its next movement. An item that is leaving
 * starts no further movement. */
void live_item_need_on_gpu(const struct live_item *live, const struct moment *now, bool is_leaving);

/* The item, with what has loaded of it, as a scene for one screen. It is in compose.c. */
void live_item_compose(const struct live_item *live, const struct viewport *viewport,
                       struct scene *scene);
