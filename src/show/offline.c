/* Loading for the commands that have no frames to keep up, and so may wait. */
#include "show/state.h"

static int64_t wait_for_library(const struct show *show, struct show_waiter waiter) {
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
        show_run(show, wait_for_library(show, waiter));
}

/* Reports a temporary failure too, as nobody will be there to see it pass. */
static void check_entry(struct show *show, const struct library_entry *entry,
                        struct show_waiter waiter) {
    while (entry->is_pending)
        library_run(show->library, wait_for_library(show, waiter));
    entry_report(entry, &show->failures.problems);
    show->failures.version++;
}

static void check_item(struct show *show, int index, struct show_waiter waiter,
                       show_model_fn *on_model) {
    struct item_assets *assets = item_assets_create(
        show->library, show->playlist, &(struct visit){.item = index}, 0, &show->screens);
    const struct library_entry *entry;
    for (int at = 0; (entry = item_assets_next(assets, &at));)
        check_entry(show, entry, waiter);
    if ((entry = assets->slots[SLOT_MODEL]) && entry->asset)
        on_model(entry->request.subject, &entry->asset->model);
    for (int i = 0; i < assets->picture_count; i++) {
        struct import_request request =
            item_assets_request(assets, playlist_picture(show->playlist, index, i));
        struct library_entry *picture = library_acquire(show->library, &request);
        check_entry(show, picture, waiter);
        library_release(show->library, picture);
    }
    item_assets_destroy(assets);
}

void show_check(struct show *show, struct show_waiter waiter, show_model_fn *on_model) {
    show_await_playlist(show, waiter);
    for (int index = 0; index < playlist_timeline(show->playlist).count; index++)
        check_item(show, index, waiter, on_model);
    show_gather_problems(show);
}
