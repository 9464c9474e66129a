#include "show/playlist.h"

#include "base/clock.h"
#include "base/util.h"

#define SLIDE_NS (900 * NS_PER_MS)

static struct visit visit_of(const struct playlist *playlist, int item, int64_t round,
                             int64_t start_ns) {
    return (struct visit){item, round, start_ns, start_ns - round * playlist->durations_ns[item]};
}

bool playlist_seek(const struct playlist *playlist, int64_t time_ns, struct visit *visit) {
    int64_t total_ns = 0;
    for (int i = 0; i < playlist->count; i++)
        total_ns += playlist->durations_ns[i];
    if (total_ns == 0)
        return false;
    int64_t start_ns = time_ns - time_ns % total_ns;
    int item = 0;
    for (; time_ns >= start_ns + playlist->durations_ns[item]; item++)
        start_ns += playlist->durations_ns[item];
    *visit = visit_of(playlist, item, time_ns / total_ns, start_ns);
    return true;
}

bool playlist_next(const struct playlist *playlist, const struct visit *visit, struct visit *next) {
    int64_t end_ns = visit->start_ns + playlist->durations_ns[visit->item];
    for (int place = visit->item + 1; place <= visit->item + playlist->count; place++) {
        int item = place % playlist->count;
        if (playlist->durations_ns[item] > 0) {
            *next = visit_of(playlist, item, visit->round + place / playlist->count, end_ns);
            return true;
        }
    }
    return false;
}

int64_t playlist_slide_ns(const struct playlist *playlist, int item) {
    int64_t duration_ns = playlist->durations_ns[item];
    return duration_ns > 0 ? MIN_OF(SLIDE_NS, duration_ns / 4) : SLIDE_NS;
}

void visit_start_at(struct visit *visit, int64_t start_ns) {
    visit->zero_ns += start_ns - visit->start_ns;
    visit->start_ns = start_ns;
}
