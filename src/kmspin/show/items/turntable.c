#include "show/items/turntable.h"

#include <math.h>

#include "base/clock.h"
#include "scene/stops.h"

/* A turn starts so gently that this much of it is not missed. */
#define ON_TIME_NS (50 * NS_PER_MS)

static int64_t wrapped(int64_t index, int count) {
    return (index % count + count) % count;
}

static int64_t extra_rest_ns(const struct turntable *table, int64_t stop) {
    return table->extra_rests_ns ? table->extra_rests_ns[wrapped(
                                       stop + table->live.visit.picture_offset, table->album_count)]
                                 : 0;
}

int64_t turntable_rest_ns(const struct turntable *table, int64_t stop) {
    return stop_ends_ns(&table->live.item.look, 0) + extra_rest_ns(table, stop);
}

/* The most extra rest that so many stops in a row can have. */
static int64_t most_extra_rest_ns(const struct turntable *table, int64_t stops) {
    if (!table->extra_rests_ns)
        return 0;
    int64_t part = stops % table->album_count, all_ns = 0, window_ns = 0, most_ns = 0;
    for (int64_t stop = 0; stop < part; stop++)
        window_ns += extra_rest_ns(table, stop);
    for (int64_t stop = 0; stop < table->album_count; stop++) {
        all_ns += extra_rest_ns(table, stop);
        most_ns = MAX_OF(most_ns, window_ns);
        window_ns += extra_rest_ns(table, stop + part) - extra_rest_ns(table, stop);
    }
    return stops / table->album_count * all_ns + most_ns;
}

/* How many stops a visit has time for, whichever picture it starts with. The transition to the next
 * item replaces the last turn. */
static int64_t count_stops(const struct turntable *table) {
    const struct look *look = &table->live.item.look;
    int64_t time_ns = table->live.item.duration_ns + stop_turn_ns(look) / 2;
    int64_t fits = 1, too_many = stop_at(look, time_ns) + 1;
    while (too_many - fits > 1) {
        int64_t stops = (fits + too_many) / 2;
        if (stop_begins_ns(look, stops) + most_extra_rest_ns(table, stops) <= time_ns)
            fits = stops;
        else
            too_many = stops;
    }
    return fits;
}

/* Goes from the current stop to where the object is at passed_ns after visit.zero_ns, but not
 * beyond the stop called last. Returns the item's own time there. */
static int64_t seek(struct turntable *table, int64_t passed_ns, int64_t last) {
    const struct look *look = &table->live.item.look;
    int64_t round = table->extra_rests_ns ? table->album_count : 1,
            round_extra_ns = most_extra_rest_ns(table, round);
    int64_t rounds = MAX_OF(passed_ns - stop_begins_ns(look, table->stop), 0) /
                     (stop_begins_ns(look, round) + round_extra_ns);
    rounds = MIN_OF(rounds, (last - table->stop) / round);
    table->stop += rounds * round;
    table->delay_ns = rounds * round_extra_ns;
    while (table->stop < last &&
           passed_ns - table->delay_ns >
               stop_ends_ns(look, table->stop) + extra_rest_ns(table, table->stop))
        table->delay_ns += extra_rest_ns(table, table->stop++);
    int64_t own_ns = MIN_OF(passed_ns - table->delay_ns, stop_ends_ns(look, table->stop));
    table->last_rest_ns = turntable_rest_ns(table, table->stop - 1);
    table->is_turning = own_ns >= 0 && own_ns < stop_begins_ns(look, table->stop);
    return own_ns;
}

/* Sets the first and the last stop of the visit, and puts a chosen picture on the first. A visit is
 * a whole number of stops, and its last stop lasts until the transition. */
static void plan_visit(struct turntable *table, const struct clip_visits *clips,
                       struct item_start start) {
    struct live_item *live = &table->live;
    struct visit *visit = &live->visit;
    bool has_stops = look_has_stops(&live->item.look);
    int64_t stops = has_stops && !clips ? count_stops(table) : 0;
    int64_t first = clips ? clip_visits_first_stop(clips, visit->round) : visit->round * stops;
    table->stop = table->is_alone || !has_stops ? 0 : first;
    table->last_stop = first + stops - 1;
    if (start.is_chosen && table->album_count > 0 &&
        (has_stops || live->varies_by_visit || !start.is_carried_on)) {
        int64_t shown = live->varies_by_visit ? visit->round : table->stop;
        visit->picture_offset = (int)wrapped(start.picture - shown, table->album_count);
        visit->zero_ns = visit->start_ns;
    }
    if (clips) {
        first = table->stop + visit->picture_offset;
        table->last_stop = table->stop + clip_visits_stop_count(clips, first) - 1;
        live->visit_ns = clip_visits_length_ns(clips, first);
    }
}

/* The only item of a playlist just keeps turning. */
int64_t turntable_start(struct turntable *table, struct playlist *playlist,
                        struct item_start start) {
    const struct look *look = &table->live.item.look;
    struct visit *visit = &table->live.visit, next;
    bool is_alone = table->is_alone =
        !table->live.varies_by_visit &&
        (!timeline_next(playlist_timeline(playlist), visit, &next) || next.item == visit->item);
    plan_visit(table, playlist_clip_visits(playlist, visit->item), start);
    if (look_has_stops(look) && !is_alone)
        visit->zero_ns = visit->start_ns - stop_begins_ns(look, table->stop);
    int64_t passed_ns = visit->start_ns - visit->zero_ns + start.elapsed_ns;
    if (!look_has_stops(look))
        return passed_ns;
    return seek(table, passed_ns,
                is_alone || start.may_have_overrun ? INT64_MAX : table->last_stop);
}

struct movement turntable_movement(const struct live_item *live) {
    const struct turntable *table = (const struct turntable *)live;
    const struct look *look = &live->item.look;
    int64_t zero_ns = live->visit.zero_ns + table->delay_ns;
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
        .due_ns = zero_ns + (table->is_turning ? stop_begins_ns(look, table->stop)
                                               : ends_ns + extra_rest_ns(table, table->stop)),
        .is_moving = table->is_turning};
}

void turntable_move_on(struct live_item *live, int64_t time_ns) {
    struct turntable *table = (struct turntable *)live;
    /* A turn that starts late is still shown from its beginning, and the visit lasts longer. */
    int64_t late_ns = time_ns - turntable_movement(live).due_ns;
    table->is_turning = !table->is_turning;
    if (!table->is_turning)
        return;
    late_ns = late_ns > ON_TIME_NS ? late_ns : 0;
    visit_start_at(&live->visit, live->visit.start_ns + late_ns);
    table->last_rest_ns = turntable_rest_ns(table, table->stop) + late_ns;
    table->delay_ns += extra_rest_ns(table, table->stop++);
}

int64_t turntable_quarter_turns_ns(const struct turntable *table, int64_t count) {
    const struct look *look = &table->live.item.look;
    double turn_s = look_has_stops(look) ? (double)stop_turn_ns(look) / NS_PER_S
                                         : 90 / fabs(look->spin_deg_per_s);
    return llround(fmin((double)count * (look->pause_s + turn_s), 1e9) * NS_PER_S) +
           most_extra_rest_ns(table, count);
}
