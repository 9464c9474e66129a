/* One visit of one item, with the library's entries that it needs. */
#pragma once

#include "show/face_pictures.h"
#include "show/overlay_assets.h"
#include "show/playlist.h"

/* Where a picture or model goes: the six faces, and then the model. */
#define SLOT_MODEL FACE_COUNT
#define SLOT_COUNT (FACE_COUNT + 1)

/* A picture or model, and the caption that goes with it. */
struct slot {
    struct library_entry *entry;
    struct overlay_assets caption;
};

/* Any entry may be NULL. item_turns.c moves it on, and the sequencer moves its visit. */
struct item_assets {
    struct library *library;
    struct screens screens;
    struct item item;
    struct visit visit;
    int detail_px;     /* the most that a face can show */
    bool lacks_budget; /* so its model has not been asked for */
    bool is_withdrawn; /* it has expired, so none of it is shown while its replacement loads */

    struct slot slots[SLOT_COUNT];
    struct library_entry *stand_ins[SLOT_COUNT]; /* the last good ones, while a slot's is lost */
    struct slot upcoming[FACE_COUNT];            /* to go on when the face is next out of sight */
    struct overlay_assets backdrop, logo, qr;
    struct library_entry *environment;

    int picture_count;        /* that take turns */
    int pictures[FACE_COUNT]; /* the one of those last asked for, or -1 */
    uint64_t seen_version;    /* of the library */

    /* For an object that rests. It goes no further than its stop until it is sent on. */
    int64_t stop, last_stop; /* the second is where its visit ends */
    bool is_turning;         /* toward that stop */
};

/* Asks for all that the item shows so long after the start of a visit. One that has overrun has
 * been on screen meanwhile, and may have gone past its last stop. */
struct item_assets *item_assets_create(struct library *library, struct playlist *playlist,
                                       const struct visit *visit, int64_t elapsed_ns,
                                       bool may_have_overrun, const struct screens *screens);
void item_assets_destroy(struct item_assets *assets);

struct face_pictures item_assets_pictures(const struct item_assets *assets);

/* Asks for one of the pictures that take turns, to suit a face. */
void item_assets_acquire(struct item_assets *assets, const struct catalog_picture *picture,
                         enum face face, struct slot *slot);
void item_assets_release(struct item_assets *assets, struct slot *slot);

/* Call after pictures have been left out of the playlist. */
void item_assets_recount(struct item_assets *assets, const struct playlist *playlist);

/* Takes the picture or model that was there before, wherever its own is lost. */
void item_assets_stand_in(struct item_assets *assets, const struct item_assets *before);
const struct library_entry *item_assets_shown_in(const struct item_assets *assets, int slot);

/* Steps through the entries that it has asked for: start *at from 0. NULL at the end. */
const struct library_entry *item_assets_next(const struct item_assets *assets, int *at);

/* Whether one of those may have a result that it had not at the last call. */
bool item_assets_take_news(struct item_assets *assets);

/* These accept NULL, and leave upcoming pictures aside. An item is loading while it has to wait for
 * something to show, and pending while anything is so much as being checked. */
bool item_assets_are_loading(const struct item_assets *assets);
bool item_assets_are_pending(const struct item_assets *assets);
bool item_assets_have_lost_one(const struct item_assets *assets);
void item_assets_prioritise(const struct item_assets *assets, enum priority priority);

/* How long its model's animation takes, or 0 if there is none. */
double item_assets_animation_s(const struct item_assets *assets);

/* Whether showing it again would bring other pictures into view. */
bool item_assets_need_visits(const struct item_assets *assets);

/* Its scene, as far as moving and measuring it go: without its pictures. */
struct scene item_assets_motion(const struct item_assets *assets);
