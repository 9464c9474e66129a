/* The operations of one kind of item. To add a kind:
 *
 * 1. Add it to enum item_kind, and have item_resolve() choose it.
 * 2. Write its operations in a file of this folder, and list them in live_item.c.
 * 3. If each of its files is an item of its own, give it a tag in flat/catalog.h, and follow
 *    catalog_item.model through the code.
 * 4. If it needs a new import, add an enum import_kind, with a row in flat/request.c and in the
 *    helper's main.c. Add it to failures_note() too, or a broken file is never left out.
 * 5. If it draws something new, add an enum object_kind and an enum layer_kind. Add any new member
 * of struct scene to show_sight_hash(), or the screen is not drawn again when the file changes.
 *
 * The sequencer does not change. */
#pragma once

#include "show/items/live_item.h"

/* What "kmspin check" does with the findings of item_ops.check. */
struct item_checker {
    const void *context;
    void (*check_entry)(const void *context, const struct library_entry *entry);
    void (*on_hidden_picture)(const char *path, enum face face);
};

/* Any operation but start may be NULL. If movement can give a due time, move_on must be
 * there, and must make that movement no longer due. An item with no movement operation is still. */
struct item_ops {
    size_t size; /* of the kind's own struct, whose first member is its struct live_item */
    bool has_one_slot;

    /* Asks the library for the kind's own files, with slot_acquire(). */
    void (*start)(struct live_item *live, struct playlist *playlist, struct item_start start);
    void (*end)(struct live_item *live); /* frees what start has allocated */

    /* Adds the object to a scene. The overlays are added afterwards. */
    void (*compose)(const struct live_item *live, const struct viewport *viewport,
                    struct scene *scene);

    /* live_item.h describes these six. */
    void (*carry_on)(const struct live_item *live, struct playlist *playlist, int64_t time_ns,
                     struct item_start *start);
    struct position (*position)(const struct live_item *live, int64_t time_ns);
    struct movement (*movement)(const struct live_item *live);
    void (*move_on)(struct live_item *live, int64_t time_ns);
    bool (*change_pictures)(struct live_item *live, const struct playlist *playlist,
                            const struct moment *now);
    void (*follow_playlist)(struct live_item *live, const struct playlist *playlist);

    /* Returns a bit for each slot that stays out of sight until its next movement has ended. */
    unsigned (*hidden_slots)(const struct live_item *live, const struct moment *now,
                             bool is_leaving);

    /* Whether a slot is out of sight at the stop where the item is, or to which it is turning. */
    bool (*rests_hidden)(const struct live_item *live, int slot);

    /* How long the item takes to repeat itself if it is the only item in the playlist. */
    int64_t (*loop_ns)(const struct live_item *live);

    /* Loads what the item would show only later in its visits. */
    void (*check)(struct live_item *live, const struct playlist *playlist,
                  const struct item_checker *checker);
};

extern const struct item_ops cube_ops, model_ops;

/* ---- What the kinds share: slots.c ---- */

/* Asks for a file and its overlays. The caption may be empty, and request may be NULL. */
void slot_acquire(struct live_item *live, struct slot *slot, const struct import_request *request,
                  const char *caption);
void slot_release(struct live_item *live, struct slot *slot);

/* Asks for the overlays that suit the file's placing, once that is known and whenever it changes.
 */
void slot_place_overlays(struct live_item *live, struct slot *slot);

/* Whether the slot has a file, and that file or an overlay has yet to arrive. */
bool slot_is_loading(const struct slot *slot);

/* The entry that a slot shows: its own, or else a stand-in. NULL if neither has an asset.
 * A cube's picture may stand in for any kind of file, so check the entry's request->kind. */
const struct library_entry *slot_shown(const struct live_item *live, int slot);
