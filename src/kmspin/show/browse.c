/* Leaving the show's own order: by a command, or for a visitor who taps an arrow or swipes. */
#include <math.h>

#include "base/clock.h"
#include "show/engine/state.h"

/* In shorter sides of the screen. */
#define TAP_WITHIN 0.03
#define SWIPE_FROM 0.12
/* A model or a spinning cube is turned by dragging, so only a flick goes on from it. */
#define FLICK_FROM 0.2
#define FLICK_WITHIN_NS (350 * NS_PER_MS)

bool show_skip(struct show *show) {
    show->needs_run = true;
    return sequencer_skip(&show->sequencer);
}

bool show_go_to(struct show *show, const char *name, struct error *err) {
    struct choice choice = {.item = -1};
    if (show->playlist)
        choice.item = playlist_find_name(show->playlist, name, &choice.picture);
    if (choice.item < 0)
        return error_set(err,
                         "nothing called \"%.200s\" is in the show now; name a picture, clip, PDF, "
                         "model or folder "
                         "that is due. \"kmspin check\" says what is due, and what cannot be shown",
                         name);
    if (playlist_names_part_of_box(show->playlist, choice.item, name))
        return error_set(err, "\"%.200s\" cannot be chosen: " ONE_STEP_ADVICE, name);
    sequencer_choose(&show->sequencer, choice);
    show->needs_run = true;
    return true;
}

/* A step goes on from the latest choice, even if that has not reached the screen yet. */
static struct position find_start(const struct show *show, int64_t now_ns, int *item) {
    const struct sequencer *sequencer = &show->sequencer;
    if (sequencer->has_choice) {
        *item = sequencer->choice.item;
        int count = MAX_OF(playlist_picture_count(show->playlist, *item), 1);
        return (struct position){(sequencer->choice.picture + count) % count, .count = count};
    }
    const struct live_item *live =
        sequencer->state == SEQUENCER_IN_TRANSITION ? sequencer->next : sequencer->current;
    *item = playlist_find(show->playlist, live->item.identity);
    return live_item_position(live, show_time_ns(show, now_ns));
}

static bool step(struct show *show, bool is_backward, bool is_visitors, int64_t now_ns) {
    struct sequencer *sequencer = &show->sequencer;
    if (!show->playlist || !sequencer->current)
        return false;
    struct timeline timeline = playlist_timeline(show->playlist);
    struct choice choice = {.is_backward = is_backward, .is_visitors = is_visitors};
    struct position position = find_start(show, now_ns, &choice.item);
    choice.picture = position.picture + (is_backward ? -1 : 1);
    struct visit next;
    if (choice.item < 0 || !timeline_next(timeline, &(struct visit){.item = choice.item}, &next) ||
        (next.item == choice.item && position.count == 1))
        return false;
    if (choice.picture < 0) {
        choice.item = timeline_previous(timeline, choice.item);
    } else if (choice.picture >= position.count) {
        choice.item = next.item;
        choice.picture = 0;
    }
    sequencer_choose(sequencer, choice);
    show->needs_run = true;
    return true;
}

bool show_step_picture(struct show *show, bool is_backward, int64_t now_ns) {
    return step(show, is_backward, false, now_ns);
}

/* The touch panel covers the first screen. A finger may miss the arrow by half its width. */
static bool is_on_arrow(const struct show *show, enum overlay_role role, int64_t time_ns) {
    const struct live_item *live = show->sequencer.current;
    const struct viewport *viewport = &show->screens.viewports[0];
    const struct slot *slot = &live->slots[live_item_position(live, time_ns).slot];
    struct rect arrow = layout_for(&live->item.needs, slot->placing, viewport).overlays[role].area;
    int width_px, height_px, slack_px = arrow.width_px / 2;
    viewport_upright_size(viewport, &width_px, &height_px);
    double margin = viewport->margin_percent / 100;
    return rect_contains((struct rect){arrow.left_px - slack_px, arrow.top_px - slack_px,
                                       arrow.width_px + 2 * slack_px,
                                       arrow.height_px + 2 * slack_px},
                         (int)((show->stroke.start.x - margin) / (1 - 2 * margin) * width_px),
                         (int)((show->stroke.start.y - margin) / (1 - 2 * margin) * height_px));
}

/* Returns 1 for the next picture, -1 for the previous picture, and otherwise 0. */
static int judge_stroke(const struct show *show, const struct gesture *release) {
    const struct stroke *stroke = &show->stroke;
    const struct live_item *live = show->sequencer.current;
    if (!live || !live->item.needs.has_arrows || stroke->has_pinched)
        return 0;
    int64_t time_ns = show_time_ns(show, release->time_ns);
    if (hypot(stroke->right, stroke->down) < TAP_WITHIN)
        return is_on_arrow(show, OVERLAY_NEXT, time_ns) -
               is_on_arrow(show, OVERLAY_PREVIOUS, time_ns);
    double across = fabs(stroke->right);
    bool is_swipe =
        live->item.look.has_own_shapes
            ? across >= SWIPE_FROM
            : across >= FLICK_FROM && release->time_ns - stroke->start.time_ns < FLICK_WITHIN_NS;
    if (!is_swipe || across < 2 * fabs(stroke->down))
        return 0;
    return stroke->right < 0 ? 1 : -1;
}

void show_steer(struct show *show, const struct gesture *gesture) {
    struct stroke *stroke = &show->stroke;
    if (gesture->kind == GESTURE_GRAB && !show->steering.is_held)
        *stroke = (struct stroke){.start = *gesture};
    else if (gesture->kind == GESTURE_GRAB || gesture->kind == GESTURE_ZOOM)
        stroke->has_pinched = true;
    if (gesture->kind == GESTURE_DRAG) {
        stroke->right += gesture->right;
        stroke->down += gesture->down;
    }
    steering_apply(&show->steering, gesture);
    int direction = gesture->kind == GESTURE_RELEASE ? judge_stroke(show, gesture) : 0;
    if (direction && step(show, direction < 0, true, gesture->time_ns))
        show->steering = (struct steering){.nudge = show->steering.nudge, .is_frozen = true};
}
