#include "scene/transition.h"

#include <math.h>
#include <string.h>

#include "scene/stops.h"

/* An album whose transition is a fade shows the two stops of each turn, and not the turn. */
static void fade_within_album(const struct scene *scene, const struct nudge *nudge, int64_t time_ns,
                              struct frame_plan *plan) {
    const struct look *look = &scene->look;
    int64_t own_ns = item_clock_read(&scene->clock, time_ns), stop = stop_at(look, own_ns);
    plan->share = stop_turned_share(look, own_ns);
    plan->fades = plan->share > 0;
    for (int i = 0; i < 2; i++) {
        plan->shots[i] = plan->shots[0];
        plan->shots[i].pose = pose_at_own_time(look, nudge, stop_begins_ns(look, stop + i));
    }
}

/* One box carries both pictures. What a visitor has added to its pose dies away during the turn. */
static void join(const struct composition *composition, int64_t time_ns, struct frame_plan *plan) {
    const struct scene *first = &composition->scenes[0], *second = &composition->scenes[1];
    struct scene *joined = &plan->joined;
    bool goes_left = (first->look.spin_deg_per_s > 0) == composition->is_backward;
    enum face from = pose_leading_side(pose_at(first, &(struct nudge){0}, time_ns), &first->look);
    enum face to = (from + (goes_left ? 1 : SIDE_COUNT - 1)) % SIDE_COUNT;
    enum face source = pose_leading_side(plan->shots[1].pose, &second->look);
    double share = plan->share;
    plan->is_joined = true;
    *joined = *first;
    joined->faces[to] = second->faces[source];
    joined->frames[to] = second->frames[source];
    joined->sides[to] = second->sides[source];
    memcpy(joined->overlays[to], second->overlays[source], sizeof joined->overlays[to]);
    joined->look = share < 0.5 ? first->look : second->look;
    joined->look.spin_deg_per_s = first->look.spin_deg_per_s;
    joined->look.size = first->look.size + (second->look.size - first->look.size) * share;

    struct nudge nudge = composition->nudge;
    nudge.yaw_deg += ((goes_left ? -90 : 90) - nudge.yaw_deg) * share - 90.0 * from;
    nudge.pitch_deg *= 1 - share;
    plan->shots[0] = (struct shot){joined, pose_at_own_time(&joined->look, &nudge, 0),
                                   exp(nudge.log_zoom * (1 - share)), 0};
}

void frame_plan_at(const struct composition *composition, int64_t time_ns,
                   struct frame_plan *plan) {
    const struct scene *scenes = composition->scenes;
    const struct look *look = &scenes[0].look;
    plan->shots[0] = (struct shot){&scenes[0], pose_at(&scenes[0], &composition->nudge, time_ns),
                                   exp(composition->nudge.log_zoom), 0};
    plan->shots[1] = plan->shots[0];
    plan->share = 0;
    plan->fades = plan->is_joined = false;
    if (!composition->transition_ns) {
        if (look->has_own_shapes && look_has_stops(look) && look->transition != TRANSITION_TURN)
            fade_within_album(&scenes[0], &composition->nudge, time_ns, plan);
        return;
    }
    plan->share = eased((double)(time_ns - composition->transition_start_ns) /
                        (double)composition->transition_ns);
    plan->shots[1] =
        (struct shot){&scenes[1], pose_at(&scenes[1], &(struct nudge){0}, time_ns), 1, 0};
    switch (composition->style) {
    case STYLE_SLIDE:
        plan->shots[0].slide = composition->is_backward ? plan->share : -plan->share;
        plan->shots[1].slide = composition->is_backward ? plan->share - 1 : 1 - plan->share;
        break;
    case STYLE_TURN:
        join(composition, time_ns, plan);
        break;
    case STYLE_FADE:
        plan->fades = plan->share > 0;
        break;
    }
}
