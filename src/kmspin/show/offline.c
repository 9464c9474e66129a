/* Loading for the commands that have no frames to keep up, and so may wait. */
#include "show/engine/state.h"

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
           (sequencer->state == SEQUENCER_IN_TRANSITION || !sequencer->next);
}

void show_seek(struct show *show, int64_t time_ns, struct show_waiter waiter) {
    show->pace = PACE_SEEKING;
    show->stopped_at_ns = time_ns;
    show_run(show, waiter.wait(waiter.context, 0));
    while (!has_arrived(show))
        show_run(show, show_wait_for_library(show, waiter));
}

bool show_seek_file(struct show *show, const char *name, struct show_waiter waiter) {
    show->ignores_schedules = true;
    show_await_playlist(show, waiter);
    struct choice choice = {0};
    choice.item = show->playlist ? playlist_find_name(show->playlist, name, &choice.picture) : -1;
    if (choice.item < 0)
        return false;
    sequencer_choose(&show->sequencer, choice);
    show_seek(show, 0, waiter);
    /* A file that has failed to load has left the playlist. */
    return playlist_find_name(show->playlist, name, &(int){0}) == choice.item;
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
    return settle(show, waiter) || changed || show_report(show).is_moving || show_has_clip(show);
}
