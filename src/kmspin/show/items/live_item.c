#include "show/items/live_item.h"

#include <stdlib.h>

#include "base/clock.h"
#include "show/items/kind.h"

static void start_empty(struct live_item *live, struct playlist *, struct item_start) {
    slot_acquire(live, &live->slots[0], NULL, "");
}

static const struct item_ops empty_ops = {
    .size = sizeof(struct live_item), .has_one_slot = true, .start = start_empty};

static const struct item_ops *const kinds[] = {
    [ITEM_CUBE] = &cube_ops, [ITEM_MODEL] = &model_ops, [ITEM_EMPTY] = &empty_ops};

struct live_item *live_item_create(struct library *library, struct playlist *playlist,
                                   const struct screens *screens, struct item_start start) {
    struct item item;
    playlist_item(playlist, start.visit.item, &item);
    const struct item_ops *ops = kinds[item.kind];
    struct live_item *live = alloc_zeroed(1, ops->size);
    live->ops = ops;
    live->library = library;
    live->screens = *screens;
    live->item = item;
    live->visit = start.visit;
    live->seen_version = UINT64_MAX;
    ops->start(live, playlist, start);
    overlay_assets_set_backdrop(&live->backdrop, library, screens, &item);
    return live;
}

void live_item_destroy(struct live_item *live) {
    if (!live)
        return;
    if (live->ops->end)
        live->ops->end(live);
    for (int slot = 0; slot < SLOTS_MAX; slot++) {
        slot_release(live, &live->slots[slot]);
        slot_release(live, &live->upcoming[slot]);
        library_release(live->library, live->stand_ins[slot]);
    }
    library_release(live->library, live->environment);
    library_release(live->library, live->lighting);
    overlay_assets_clear(&live->backdrop, live->library);
    free(live);
}

/* ---- Its entries ---- */

static void add_entry(struct item_entries *entries, struct library_entry *entry) {
    if (entry)
        entries->all[entries->count++] = entry;
}

static void add_overlay(struct item_entries *entries, const struct overlay_assets *overlay) {
    for (int i = 0; i < SCREENS_MAX && overlay->entries[i]; i++)
        add_entry(entries, overlay->entries[i]);
}

/* skipped has a bit for each slot to leave out. */
static void add_slots(struct item_entries *entries, const struct slot slots[SLOTS_MAX],
                      unsigned skipped) {
    for (int slot = 0; slot < SLOTS_MAX; slot++) {
        if (slots[slot].caption && !(skipped >> slot & 1)) {
            add_entry(entries, slots[slot].entry);
            for (int role = 0; role < OVERLAY_COUNT; role++)
                add_overlay(entries, &slots[slot].overlays[role]);
        }
    }
}

static void add_needed(struct item_entries *entries, const struct live_item *live,
                       unsigned skipped_slots) {
    add_slots(entries, live->slots, skipped_slots);
    add_entry(entries, live->environment);
    add_entry(entries, live->lighting);
    add_overlay(entries, &live->backdrop);
    entries->needed_count = entries->count;
}

void live_item_entries(const struct live_item *live, struct item_entries *entries) {
    entries->count = entries->needed_count = 0;
    if (live) {
        add_needed(entries, live, 0);
        add_slots(entries, live->upcoming, 0);
    }
}

static bool is_pending(const struct library_entry *entry) {
    return entry->is_pending;
}

static bool waits_for(const struct live_item *live, bool (*test)(const struct library_entry *)) {
    struct item_entries entries;
    live_item_entries(live, &entries);
    for (int i = 0; i < entries.needed_count; i++)
        if (test(entries.all[i]))
            return true;
    return live && live->awaits_gpu;
}

bool live_item_is_loading(const struct live_item *live) {
    return waits_for(live, entry_is_loading);
}

bool live_item_is_pending(const struct live_item *live) {
    return waits_for(live, is_pending);
}

bool live_item_has_lost_file(const struct live_item *live) {
    for (int slot = 0; live && slot < SLOTS_MAX; slot++)
        if (entry_is_lost(live->slots[slot].entry))
            return true;
    return false;
}

void live_item_prioritise(const struct live_item *live, enum priority priority) {
    struct item_entries entries;
    live_item_entries(live, &entries);
    for (int i = 0; i < entries.count; i++)
        library_prioritise(entries.all[i], i < entries.needed_count
                                               ? priority
                                               : MAX_OF(priority, PRIORITY_UPCOMING));
}

/* Returns the entry for which a stand-in is kept. In a kind with one slot, all six stand-ins are
 * kept for that slot, so that a cube's pictures can stand in for a model. */
static const struct library_entry *replaced_by(const struct live_item *live, int stand_in) {
    return live->slots[live->ops->has_one_slot ? 0 : stand_in].entry;
}

bool live_item_take_news(struct live_item *live) {
    if (!live || live->seen_version == library_version(live->library))
        return false;
    live->seen_version = library_version(live->library);
    for (int slot = 0; slot < SLOTS_MAX; slot++) {
        const struct library_entry *own = replaced_by(live, slot);
        if (own && own->asset) {
            library_release(live->library, live->stand_ins[slot]);
            live->stand_ins[slot] = NULL;
        }
        slot_place_overlays(live, &live->slots[slot]);
        slot_place_overlays(live, &live->upcoming[slot]);
    }
    return true;
}

void live_item_stand_in(struct live_item *live, const struct live_item *before) {
    /* Pictures are made for one shape of box. The item can take on the earlier shape only if it has
     * no picture of its own. */
    bool has_own = false;
    for (int slot = 0; slot < SLOTS_MAX; slot++)
        has_own |= slot_shown(live, slot) != NULL;
    if (has_own && !(live->item.look.has_own_shapes && before->item.look.has_own_shapes) &&
        live->item.look.aspect != before->item.look.aspect)
        return;
    for (int slot = 0; slot < SLOTS_MAX; slot++) {
        const struct library_entry *own = replaced_by(live, slot), *good = slot_shown(before, slot);
        if (good && entry_is_lost(own) &&
            (import_request_is_face(good->request) || good->request->kind == own->request->kind)) {
            live->stand_ins[slot] = library_acquire(live->library, good->request);
            live->item.look.aspect = before->item.look.aspect;
        }
    }
}

bool live_item_shows_listed_files(const struct live_item *live, const struct playlist *playlist) {
    bool shows_any = false;
    for (int slot = 0; slot < SLOTS_MAX; slot++) {
        const struct library_entry *entry = live->slots[slot].entry;
        if (!entry || !entry->request->root[0])
            continue;
        if (!entry->asset || !playlist_lists(playlist, entry->request->subject))
            return false;
        shows_any = true;
    }
    return shows_any;
}

/* ---- Playing ---- */

struct movement live_item_movement(const struct live_item *live) {
    if (live->ops->movement)
        return live->ops->movement(live);
    return (struct movement){
        .clock.zero_ns = live->visit.zero_ns, .is_last = true, .due_ns = NEVER_NS};
}

void live_item_carry_on(const struct live_item *live, struct playlist *playlist, int64_t time_ns,
                        struct item_start *start) {
    if (live->ops->carry_on && !live->is_withdrawn)
        live->ops->carry_on(live, playlist, time_ns, start);
}

static bool is_moving_shader(const struct library_entry *entry) {
    return entry && entry->asset && entry->asset->file.kind == FLAT_PICTURE &&
           picture_is_moving_shader(&entry->asset->picture);
}

bool live_item_has_moving_shader(const struct live_item *live) {
    if (live->is_withdrawn)
        return false;
    bool has = is_moving_shader(live->lighting) || is_moving_shader(live->backdrop.entries[0]);
    for (int slot = 0; !has && slot < SLOTS_MAX; slot++)
        has = is_moving_shader(slot_shown(live, slot)) &&
              !(live->ops->rests_hidden && live->ops->rests_hidden(live, slot));
    return has;
}

bool live_item_has_clip(const struct live_item *live) {
    for (int slot = 0; live && slot < SLOTS_MAX; slot++)
        if (slot_shown(live, slot) && asset_is_clip(slot_shown(live, slot)->asset))
            return true;
    return false;
}

struct position live_item_position(const struct live_item *live, int64_t time_ns) {
    return live->ops->position ? live->ops->position(live, time_ns) : (struct position){.count = 1};
}

void live_item_move_on(struct live_item *live, int64_t time_ns) {
    live->ops->move_on(live, time_ns); /* a kind that has no such operation is never due */
}

bool live_item_change_pictures(struct live_item *live, const struct playlist *playlist,
                               const struct moment *now) {
    return live->ops->change_pictures && live->ops->change_pictures(live, playlist, now);
}

void live_item_follow_playlist(struct live_item *live, const struct playlist *playlist,
                               bool has_playlist_changed) {
    for (int slot = 0; slot < SLOTS_MAX; slot++) {
        if (entry_is_lost(live->upcoming[slot].entry)) {
            slot_release(live, &live->upcoming[slot]);
            has_playlist_changed = true;
        }
    }
    if (has_playlist_changed && live->ops->follow_playlist)
        live->ops->follow_playlist(live, playlist);
}

void live_item_need_on_gpu(const struct live_item *live, const struct moment *now,
                           bool is_leaving) {
    unsigned hidden = live->ops->hidden_slots ? live->ops->hidden_slots(live, now, is_leaving) : 0;
    struct item_entries entries;
    entries.count = 0;
    add_needed(&entries, live, hidden);
    for (int slot = 0; slot < SLOTS_MAX; slot++)
        add_entry(&entries, hidden >> slot & 1 ? NULL : live->stand_ins[slot]);
    for (int i = 0; i < entries.count; i++)
        library_need_on_gpu(entries.all[i]);
}
