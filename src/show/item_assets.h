/* One visit of one item, with the library's entries that it needs. */
#pragma once

#include "show/playlist.h"
#include "show/text_overlay.h"

/* Where a picture or model goes: the six faces, and then the model. */
#define SLOT_MODEL FACE_COUNT
#define SLOT_COUNT (FACE_COUNT + 1)

/* Read-only outside item_assets.c, but for the visit. Any entry may be NULL. */
struct item_assets {
    struct library *library;
    struct item item;
    struct visit visit;
    int detail_px;     /* the most that a face can show */
    bool lacks_budget; /* so its model has not been asked for */

    struct library_entry *slots[SLOT_COUNT];
    struct library_entry *stand_ins[SLOT_COUNT]; /* the last good ones, while a slot's is lost */
    struct library_entry *upcoming[FACE_COUNT];  /* to go on when the face is next out of sight */
    struct text_overlay caption;

    int picture_count;        /* that take turns */
    int pictures[FACE_COUNT]; /* the one of those last asked for, or -1 */
    uint64_t seen_version;    /* of the library */
};

/* Asks for all that the item shows at a moment of its own time. */
struct item_assets *item_assets_create(struct library *library, const struct playlist *playlist,
                                       const struct visit *visit, int64_t own_ns,
                                       const struct screens *screens);
void item_assets_destroy(struct item_assets *assets);

/* For the item on screen: asks for the pictures whose turn has come, and puts up those that have
 * arrived on faces that are out of sight. Returns whether it put one up. */
bool item_assets_turn(struct item_assets *assets, const struct playlist *playlist, int64_t time_ns,
                      const struct nudge *nudge);

/* Call after pictures have been left out of the playlist. */
void item_assets_recount(struct item_assets *assets, const struct playlist *playlist);

/* Takes the picture or model that was there before, wherever its own is lost. */
void item_assets_stand_in(struct item_assets *assets, const struct item_assets *before);

/* The request for one of the pictures that take turns. */
struct import_request item_assets_request(const struct item_assets *assets, const char *path);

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

/* Whether showing it again would bring other pictures into view. */
bool item_assets_need_visits(const struct item_assets *assets);

void item_assets_scene(const struct item_assets *assets, const struct viewport *viewport,
                       struct scene *scene);
