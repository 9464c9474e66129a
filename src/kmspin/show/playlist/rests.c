#include "show/playlist/rests.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "scene/stops.h"
#include "show/playlist/item_faces.h"

int64_t *rests_find_extra(const struct item *item, const struct catalog_picture *const *album,
                          int count) {
    if (!item->cube.has_own_rests || count == 0)
        return NULL;
    int64_t *extra_ns = alloc_zeroed((size_t)count, sizeof *extra_ns);
    /* A cut takes a nanosecond, which each picture gives up so that the next starts on time. */
    bool cuts = look_has_stops(&item->look) && stop_turn_ns(&item->look) == 1;
    for (int i = 0; i < count; i++)
        extra_ns[i] = llround((item_rest_s(item, album[i]) - item->look.pause_s) * NS_PER_S) - cuts;
    return extra_ns;
}

struct clip_visits {
    int64_t duration_ns;
    int64_t ending_ns; /* by how much the transition is longer than the turn that it replaces */
    int count;
    int64_t begins_ns[]; /* of each stop in one round of the album, and of the next round */
};

struct clip_visits *clip_visits_plan(const struct item *item, const int64_t *extra_ns, int count) {
    const struct look *look = &item->look;
    bool has_stops = look_has_stops(look);
    count = has_stops && extra_ns ? count : 1;
    struct clip_visits *visits =
        alloc_zeroed(1, sizeof *visits + ((size_t)count + 1) * sizeof *visits->begins_ns);
    visits->duration_ns = item->duration_ns;
    visits->ending_ns = item_transition_ns(item) - (has_stops ? stop_turn_ns(look) : 0);
    visits->count = count;
    for (int i = 0; i < count; i++)
        visits->begins_ns[i + 1] =
            visits->begins_ns[i] + (has_stops
                                        ? stop_begins_ns(look, 1) + (extra_ns ? extra_ns[i] : 0)
                                        : item->cube.longest_clip_ns);
    return visits;
}

static int64_t begins_ns(const struct clip_visits *visits, int64_t stop) {
    return stop / visits->count * visits->begins_ns[visits->count] +
           visits->begins_ns[stop % visits->count];
}

static int64_t length_of(const struct clip_visits *visits, int64_t first, int64_t stops) {
    return begins_ns(visits, first + stops) - begins_ns(visits, first) + visits->ending_ns;
}

int64_t clip_visits_stop_count(const struct clip_visits *visits, int64_t first) {
    int64_t too_few = 0, enough = 1, wanted_ns = visits->duration_ns - NS_PER_MS;
    while (length_of(visits, first, enough) < wanted_ns)
        enough *= 2;
    while (enough - too_few > 1) {
        int64_t stops = (too_few + enough) / 2;
        *(length_of(visits, first, stops) < wanted_ns ? &too_few : &enough) = stops;
    }
    return enough;
}

int64_t clip_visits_length_ns(const struct clip_visits *visits, int64_t first) {
    return length_of(visits, first, clip_visits_stop_count(visits, first));
}

/* Once a visit begins with the same picture as an earlier visit, the visits between them repeat. */
int64_t clip_visits_first_stop(const struct clip_visits *visits, int64_t round) {
    struct {
        int64_t rounds_left, stop;
    } *seen = alloc_zeroed((size_t)visits->count, sizeof *seen);
    int64_t stop = 0;
    for (int64_t left = round; left > 0; left--) {
        int picture = (int)(stop % visits->count);
        int64_t period = seen[picture].rounds_left - left,
                repeats = period > 0 ? (left - 1) / period : 0;
        stop += repeats * (stop - seen[picture].stop);
        left -= repeats * period;
        seen[picture].rounds_left = left;
        seen[picture].stop = stop;
        stop += clip_visits_stop_count(visits, stop);
    }
    free(seen);
    return stop;
}

int64_t clip_visits_spent_ns(const struct clip_visits *visits, int64_t rounds) {
    return begins_ns(visits, clip_visits_first_stop(visits, rounds)) + rounds * visits->ending_ns;
}
