#include "show/playlist/timeline.h"

static int64_t duration_of(struct timeline timeline, int item) {
    return timeline.duration_ns(timeline.context, item);
}

int64_t timeline_spent_ns(struct timeline timeline, int item, int64_t rounds) {
    int64_t own_ns = timeline.spent_ns ? timeline.spent_ns(timeline.context, item, rounds) : -1;
    return own_ns >= 0 ? own_ns : rounds * duration_of(timeline, item);
}

static int64_t length_of(struct timeline timeline, int item, int64_t round) {
    return timeline_spent_ns(timeline, item, round + 1) - timeline_spent_ns(timeline, item, round);
}

static struct visit visit_of(struct timeline timeline, int item, int64_t round, int64_t start_ns) {
    return (struct visit){item, round, start_ns,
                          start_ns - timeline_spent_ns(timeline, item, round), 0};
}

static int64_t round_begins_ns(struct timeline timeline, int64_t round) {
    int64_t begins_ns = 0;
    for (int item = 0; round > 0 && item < timeline.count; item++)
        begins_ns += timeline_spent_ns(timeline, item, round);
    return begins_ns;
}

/* Returns false if the round is over by then. */
static bool find_in_round(struct timeline timeline, int64_t round, int64_t time_ns,
                          struct visit *visit) {
    int64_t start_ns = round_begins_ns(timeline, round);
    for (int item = 0; item < timeline.count; start_ns += length_of(timeline, item++, round)) {
        if (time_ns < start_ns + length_of(timeline, item, round)) {
            *visit = visit_of(timeline, item, round, start_ns);
            return true;
        }
    }
    return false;
}

bool timeline_seek(struct timeline timeline, int64_t time_ns, struct visit *visit) {
    if (find_in_round(timeline, 0, time_ns, visit))
        return true;
    if (round_begins_ns(timeline, 1) == 0)
        return false;
    int64_t begun = 1, to_come = 2;
    while (round_begins_ns(timeline, to_come) <= time_ns)
        to_come *= 2;
    while (to_come - begun > 1) {
        int64_t round = (begun + to_come) / 2;
        *(round_begins_ns(timeline, round) <= time_ns ? &begun : &to_come) = round;
    }
    return find_in_round(timeline, begun, time_ns, visit);
}

bool timeline_next(struct timeline timeline, const struct visit *visit, struct visit *next) {
    int64_t end_ns = visit->start_ns + length_of(timeline, visit->item, visit->round);
    for (int place = visit->item + 1; place <= visit->item + timeline.count; place++) {
        int item = place % timeline.count;
        if (duration_of(timeline, item) > 0) {
            *next = visit_of(timeline, item, visit->round + place / timeline.count, end_ns);
            next->picture_offset = item == visit->item ? visit->picture_offset : 0;
            return true;
        }
    }
    return false;
}

int timeline_previous(struct timeline timeline, int item) {
    for (int back = 1; back < timeline.count; back++) {
        int earlier = (item + timeline.count - back) % timeline.count;
        if (duration_of(timeline, earlier) > 0)
            return earlier;
    }
    return item;
}

void visit_start_at(struct visit *visit, int64_t start_ns) {
    visit->zero_ns += start_ns - visit->start_ns;
    visit->start_ns = start_ns;
}
