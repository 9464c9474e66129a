#include "show/items/turntable.h"

#include <math.h>

#include "base/clock.h"
#include "scene/stops.h"

/* A turn starts so gently that this much of it is not missed. */
#define ON_TIME_NS (50 * NS_PER_MS)

/* A visit is a whole number of stops, and its last stop lasts until the slide. The only item of a
 * playlist just keeps turning. */
int64_t turntable_start(struct turntable *table, struct playlist *playlist,
                        struct item_start start) {
    const struct look *look = &table->live.item.look;
    struct visit *visit = &table->live.visit, next;
    if (!look_has_stops(look))
        return visit->start_ns - visit->zero_ns + start.elapsed_ns;
    bool is_alone =
        !table->live.varies_by_visit &&
        (!timeline_next(playlist_timeline(playlist), visit, &next) || next.item == visit->item);
    int64_t stops = stops_within(look, table->live.item.duration_ns);
    table->last_stop = (visit->round + 1) * stops - 1;
    if (!is_alone)
        visit->zero_ns = visit->start_ns - stop_begins_ns(look, visit->round * stops);
    int64_t own_ns = visit->start_ns - visit->zero_ns + start.elapsed_ns;
    if (!is_alone && !start.may_have_overrun)
        own_ns = MIN_OF(own_ns, stop_ends_ns(look, table->last_stop));
    table->stop = stop_at(look, own_ns);
    table->is_turning = own_ns > stop_ends_ns(look, table->stop);
    table->stop += table->is_turning;
    return own_ns;
}

struct movement turntable_movement(const struct live_item *live) {
    const struct turntable *table = (const struct turntable *)live;
    const struct look *look = &live->item.look;
    int64_t zero_ns = live->visit.zero_ns;
    if (!look_has_stops(look))
        return (struct movement){.clock.zero_ns = zero_ns,
                                 .is_last = true,
                                 .due_ns = NEVER_NS,
                                 .is_moving = look->spin_deg_per_s != 0};
    int64_t ends_ns = stop_ends_ns(look, table->stop);
    return (struct movement){
        .clock = {zero_ns, true, live->visit.start_ns - zero_ns, ends_ns},
        .is_under_way = table->is_turning,
        .is_last = table->stop >= table->last_stop,
        .due_ns = zero_ns + (table->is_turning ? stop_begins_ns(look, table->stop) : ends_ns),
        .is_moving = table->is_turning};
}

void turntable_move_on(struct live_item *live, int64_t time_ns) {
    struct turntable *table = (struct turntable *)live;
    table->is_turning = !table->is_turning;
    if (!table->is_turning)
        return;
    /* A turn that starts late is still shown from its beginning, and the visit lasts longer. */
    int64_t late_ns = time_ns - live->visit.zero_ns - stop_ends_ns(&live->item.look, table->stop);
    if (late_ns > ON_TIME_NS)
        visit_start_at(&live->visit, live->visit.start_ns + late_ns);
    table->stop++;
}

int64_t turntable_quarter_turns_ns(const struct look *look, int64_t count) {
    double quarter_turn_s = look->pause_s + 90 / fabs(look->spin_deg_per_s);
    return llround(fmin((double)count * quarter_turn_s, 1e9) * NS_PER_S);
}
