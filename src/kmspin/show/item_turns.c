#include "show/item_turns.h"

#include "base/clock.h"
#include "scene/stops.h"

#define ON_TIME_NS (50 * NS_PER_MS) /* a turn starts so gently that this much is not missed */

static bool is_loading(const struct slot *slot) {
    return slot->entry && (!slot->entry->asset || overlay_assets_are_loading(&slot->caption));
}

static bool change_picture(struct item_assets *assets, const struct playlist *playlist,
                           enum face face, int picture, bool is_hidden) {
    struct slot *slot = &assets->slots[face], *upcoming = &assets->upcoming[face];
    /* An import that is under way is left to finish, or a fast spin would starve them all. */
    if (!upcoming->entry && picture != assets->pictures[face]) {
        assets->pictures[face] = picture;
        item_assets_acquire(assets, playlist_picture(playlist, assets->visit.item, picture), face,
                            upcoming);
    }
    if (!upcoming->entry || is_loading(upcoming) || !(is_hidden || !slot->entry))
        return false;
    item_assets_release(assets, slot);
    *slot = *upcoming;
    *upcoming = (struct slot){0};
    return true;
}

bool item_turns_change_pictures(struct item_assets *assets, const struct playlist *playlist,
                                int64_t time_ns, const struct nudge *nudge) {
    struct face_pictures pictures = item_assets_pictures(assets);
    struct scene scene = item_assets_motion(assets);
    bool changed = false;
    for (int i = 0; assets->picture_count > 0 && i < FACE_COUNT; i++) {
        /* In the order in which they are needed. */
        enum face face = scene.is_held && i < SIDE_COUNT ? stop_side(&scene.look, assets->stop + i)
                                                         : (enum face)i;
        if (pictures.is_taken[face])
            continue;
        int picture =
            face_pictures_pick(&pictures, face, scene_own_ns(&scene, time_ns), assets->visit.round);
        bool is_hidden = scene_hides_face(&scene, nudge, face, time_ns);
        while (change_picture(assets, playlist, face, picture, is_hidden))
            changed = true;
    }
    return changed;
}

int64_t item_turns_arrival_ns(const struct item_assets *assets) {
    return assets->is_turning
               ? assets->visit.zero_ns + stop_begins_ns(&assets->item.look, assets->stop)
               : NEVER_NS;
}

int64_t item_turns_departure_ns(const struct item_assets *assets) {
    const struct look *look = &assets->item.look;
    if (!look_has_stops(look) || assets->is_turning)
        return NEVER_NS;
    /* Seen from a corner, the side after the next comes into view too. */
    struct scene ahead = {.look = *look};
    for (int i = 1; i <= 2; i++) {
        enum face side = stop_side(look, assets->stop + i);
        if (is_loading(&assets->upcoming[side]) &&
            (i == 1 || !scene_hides_face(&ahead, &(struct nudge){0}, side,
                                         stop_begins_ns(look, assets->stop + 1))))
            return NEVER_NS;
    }
    return assets->visit.zero_ns + stop_ends_ns(look, assets->stop);
}

void item_turns_depart(struct item_assets *assets, int64_t time_ns) {
    int64_t late_ns =
        time_ns - assets->visit.zero_ns - stop_ends_ns(&assets->item.look, assets->stop);
    if (late_ns > ON_TIME_NS)
        visit_start_at(&assets->visit, assets->visit.start_ns + late_ns);
    assets->stop++;
    assets->is_turning = true;
}
