/* Loading for the commands that have no frames to keep up, and so may wait. */
#include <math.h>

#include "base/clock.h"
#include "scene/stops.h"
#include "show/state.h"

int64_t show_wait_for_library(const struct show *show, struct show_waiter waiter) {
    return waiter.wait(waiter.context, library_wake_ns(show->library));
}

void show_await_playlist(struct show *show, struct show_waiter waiter) {
    while (show->awaits_listing) {
        int64_t now_ns =
            waiter.wait(waiter.context, show->listing ? library_wake_ns(show->library) : 0);
        library_run(show->library, now_ns);
        show_update_playlist(show, now_ns);
    }
}

static bool has_arrived(const struct show *show) {
    const struct sequencer *sequencer = &show->sequencer;
    return sequencer->state != SEQUENCER_REPLACING &&
           (sequencer->state == SEQUENCER_SLIDING || !sequencer->next);
}

void show_seek(struct show *show, int64_t time_ns, struct show_waiter waiter) {
    show->pace = PACE_SEEKING;
    show->stopped_at_ns = time_ns;
    show_run(show, waiter.wait(waiter.context, 0));
    while (!has_arrived(show))
        show_run(show, show_wait_for_library(show, waiter));
}

static bool is_anything_loading(const struct library *library) {
    for (const struct library_entry *entry = NULL; (entry = library_next(library, entry));)
        if (entry->is_pending && !entry->has_failed)
            return true;
    return false;
}

static bool settle(struct show *show, struct show_waiter waiter) {
    bool changed = show_run(show, waiter.wait(waiter.context, 0));
    while (is_anything_loading(show->library))
        changed |= show_run(show, show_wait_for_library(show, waiter));
    return changed;
}

bool show_step(struct show *show, int64_t time_ns, struct show_waiter waiter) {
    if (show->pace != PACE_STEPPING)
        show->sequencer.revision++; /* seeking has not chosen the next item */
    show->pace = PACE_STEPPING;
    bool changed = settle(show, waiter);
    show->stopped_at_ns = time_ns;
    return settle(show, waiter) || changed || show_report(show).is_moving;
}

static int64_t common_divisor(int64_t one, int64_t other) {
    return other ? common_divisor(other, one % other) : one;
}

/* Until the same pictures are in view again. */
static int64_t quarter_turns_in_loop(const struct item_assets *assets) {
    struct face_pictures pictures = item_assets_pictures(assets);
    int64_t free_sides = 0, count = MAX_OF(pictures.count, 1);
    for (int side = 0; side < SIDE_COUNT; side++)
        free_sides += !pictures.is_taken[side];
    bool are_sides_alike =
        free_sides == SIDE_COUNT && assets->item.faces[FACE_TOP].kind == FACE_PLAIN;
    return are_sides_alike && look_has_stops(pictures.look)
               ? count
               : SIDE_COUNT * count / common_divisor(count, free_sides);
}

int64_t show_loop_ns(const struct show *show) {
    const struct item_assets *current = show->sequencer.current;
    const struct look *look = &current->item.look;
    struct timeline timeline = playlist_timeline(show->playlist);
    int64_t round_ns = 0, playing = 0;
    for (int item = 0; item < timeline.count; item++) {
        round_ns += timeline.duration_ns(timeline.context, item);
        playing += timeline.duration_ns(timeline.context, item) > 0;
    }
    if (playing > 1)
        return round_ns;
    if (item_assets_need_visits(current))
        return round_ns * current->picture_count;
    if (look->spin_deg_per_s == 0)
        return llround(fmin(item_assets_animation_s(current), 1e9) * NS_PER_S);
    double quarter_turn_s = look->pause_s + 90 / fabs(look->spin_deg_per_s);
    return llround(fmin((double)quarter_turns_in_loop(current) * quarter_turn_s, 1e9) * NS_PER_S);
}
