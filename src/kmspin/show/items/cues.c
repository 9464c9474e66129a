#include "show/items/cues.h"

#include "scene/stops.h"
#include "show/items/kind.h"
#include "show/playlist/item_faces.h"

/* When a face is in front. It does not matter whether the face has a clip. */
static struct cue turn_of(const struct turntable *table, enum face face) {
    const struct live_item *live = &table->live;
    const struct look *look = &live->item.look;
    if (!look_has_stops(look) || face >= SIDE_COUNT) {
        if (table->is_alone || !live->visit_ns)
            return (struct cue){.zero_ns = live->visit.zero_ns, .end_ns = NEVER_NS};
        return (struct cue){.zero_ns = live->visit.start_ns,
                            .end_ns = live->visit.start_ns + live->visit_ns -
                                      item_transition_ns(&live->item)};
    }
    int64_t begins_ns = turntable_movement(live).clock.zero_ns + stop_begins_ns(look, table->stop);
    if (face == stop_side(look, table->stop))
        return (struct cue){.zero_ns = begins_ns,
                            .end_ns = begins_ns + turntable_rest_ns(table, table->stop)};
    if (!table->is_turning || face != stop_side(look, table->stop - 1))
        return (struct cue){.zero_ns = NEVER_NS};
    int64_t left_ns = begins_ns - stop_turn_ns(look);
    return (struct cue){
        .zero_ns = left_ns - table->last_rest_ns, .end_ns = left_ns, .is_held = true};
}

struct cue cues_for(const struct turntable *table, enum face face,
                    const struct library_entry *entry) {
    struct cue cue = turn_of(table, face);
    cue.entry = entry;
    cue.has_sound = table->live.item.has_sound;
    return cue;
}

/* When the present showing of a picture began. If the picture has outstayed its rest, that is when
 * its clip last started again. */
static int64_t showing_began_ns(struct cue cue, const struct library_entry *entry,
                                int64_t time_ns) {
    if (cue.is_held || time_ns < cue.zero_ns || (time_ns < cue.end_ns && cue.end_ns != NEVER_NS))
        return cue.zero_ns;
    if (!asset_is_clip(entry->asset))
        return cue.end_ns == NEVER_NS ? time_ns : time_ns - (cue.end_ns - cue.zero_ns);
    return time_ns - (time_ns - cue.zero_ns) % entry->asset->picture.traits.clip.length_ns;
}

void cues_carry_on(const struct live_item *live, struct playlist *playlist, int64_t time_ns,
                   struct item_start *start) {
    const struct turntable *table = (const struct turntable *)live;
    const struct look *look = &live->item.look;
    int index = start->visit.item;
    if (item_has_pinned_side(&live->item) ||
        (!live->item.cube.longest_clip_ns && !playlist_clip_visits(playlist, index)))
        return;
    enum face face = look_has_stops(look) ? stop_side(look, table->stop - table->is_turning)
                                          : (enum face)live_item_position(live, time_ns).slot;
    const struct library_entry *entry = slot_shown(live, face);
    int picture = entry ? playlist_find_picture(playlist, index, entry->request->subject) : -1;
    /* A clip of another length is a new file, which starts from its beginning. */
    bool is_replaced = picture >= 0 && asset_is_clip(entry->asset) &&
                       playlist_picture(playlist, index, picture)->clip_ns !=
                           entry->asset->picture.traits.clip.length_ns;
    start->visit.start_ns = picture >= 0 && !is_replaced
                                ? showing_began_ns(turn_of(table, face), entry, time_ns)
                                : time_ns;
    if (is_replaced && look->spin_deg_per_s == 0)
        start->visit.zero_ns = time_ns;
    start->starts_afresh = is_replaced && (look->spin_deg_per_s == 0 || look_has_stops(look));
    start->elapsed_ns = time_ns - start->visit.start_ns;
    start->is_chosen = true;
    start->is_carried_on = picture >= 0;
    start->picture = picture >= 0 ? picture : live_item_position(live, time_ns).picture;
}
