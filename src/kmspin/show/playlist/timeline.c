#include "show/playlist/timeline.h"

static int64_t duration_of(struct timeline timeline, int item) {
    return timeline.duration_ns(timeline.context, item);
}

static struct visit visit_of(struct timeline timeline, int item, int64_t round, int64_t start_ns) {
    return (struct visit){item, round, start_ns, start_ns - round * duration_of(timeline, item), 0};
}

/* The item that is on at a time in the first round, or the count if that round is over by then.
 * *start_ns is when that begins. */
static int find_in_first_round(struct timeline timeline, int64_t time_ns, int64_t *start_ns) {
    int item = 0;
    for (*start_ns = 0; item < timeline.count && time_ns >= *start_ns + duration_of(timeline, item);
         item++)
        *start_ns += duration_of(timeline, item);
    return item;
}

bool timeline_seek(struct timeline timeline, int64_t time_ns, struct visit *visit) {
    int64_t start_ns, round = 0;
    int item = find_in_first_round(timeline, time_ns, &start_ns);
    if (item == timeline.count) {
        int64_t round_ns = start_ns;
        if (round_ns == 0)
            return false;
        round = time_ns / round_ns;
        item = find_in_first_round(timeline, time_ns % round_ns, &start_ns);
        start_ns += round * round_ns;
    }
    *visit = visit_of(timeline, item, round, start_ns);
    return true;
}

bool timeline_next(struct timeline timeline, const struct visit *visit, struct visit *next) {
    int64_t end_ns = visit->start_ns + duration_of(timeline, visit->item);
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
