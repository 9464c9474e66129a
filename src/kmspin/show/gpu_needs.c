#include "show/gpu_needs.h"

#include <math.h>

#include "base/clock.h"
#include "scene/stops.h"

#define LOOK_AHEAD_NS (500 * NS_PER_MS) /* enough to upload a face in steps */
#define SLOW_SPIN_DEG_PER_S 90

void gpu_needs_add_overlay(const struct overlay_assets *overlay) {
    for (int i = 0; i < SCREENS_MAX; i++)
        library_need_on_gpu(overlay->entries[i]);
}

/* In the item's own time. One that is leaving starts no further turn. */
static int64_t movement_ends_ns(const struct item_assets *assets, int64_t own_ns, bool is_leaving) {
    const struct look *look = &assets->item.look;
    if (!look_has_stops(look))
        return own_ns + LOOK_AHEAD_NS;
    return stop_begins_ns(look, assets->stop + (assets->is_turning || is_leaving ? 0 : 1));
}

static void add_item(const struct item_assets *assets, const struct moment *now, bool is_leaving) {
    const struct look *look = &assets->item.look;
    struct scene motion = item_assets_motion(assets), unheld = {.look = *look};
    int64_t own_ns = scene_own_ns(&motion, now->time_ns);
    int64_t end_ns = movement_ends_ns(assets, own_ns, is_leaving);
    bool shows_all = now->is_held || fabs(look->spin_deg_per_s) > SLOW_SPIN_DEG_PER_S;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (slot < SIDE_COUNT && !shows_all &&
            scene_hides_face(&unheld, &now->nudge, (enum face)slot, own_ns) &&
            scene_hides_face(&unheld, &now->nudge, (enum face)slot, end_ns))
            continue;
        library_need_on_gpu(assets->slots[slot].entry);
        library_need_on_gpu(assets->stand_ins[slot]);
        gpu_needs_add_overlay(&assets->slots[slot].caption);
    }
    library_need_on_gpu(assets->environment);
    gpu_needs_add_overlay(&assets->backdrop);
    gpu_needs_add_overlay(&assets->logo);
    gpu_needs_add_overlay(&assets->qr);
}

/* The item that takes the screen before the current one next turns, or NULL. */
static const struct item_assets *find_successor(const struct sequencer *sequencer,
                                                const struct moment *now) {
    const struct item_assets *current = sequencer->current;
    if (sequencer->state == SEQUENCER_SLIDING)
        return sequencer->next;
    if (sequencer->replacement || !current)
        return sequencer->replacement;
    bool turns_first = look_has_stops(&current->item.look) &&
                       (current->is_turning || current->stop < current->last_stop);
    return now->is_held || turns_first ? NULL : sequencer->next;
}

void gpu_needs_declare(const struct sequencer *sequencer, const struct moment *now) {
    const struct item_assets *successor = find_successor(sequencer, now);
    if (sequencer->current)
        add_item(sequencer->current, now, successor);
    if (successor)
        add_item(successor, &(struct moment){.time_ns = now->time_ns}, true);
}
