/* The visits of an album with clips, which differ in length. */
#include <stdlib.h>

#include "base/clock.h"
#include "show/playlist/rests.h"
#include "unit.h"

TEST(seeking_far_into_a_show_of_clips_agrees_with_playing_it) {
    uint64_t seed = 5;
    for (int story = 0; story < 200; story++) {
        struct item item = {.duration_ns = (1 + random_below(&seed, 60)) * NS_PER_S,
                            .look = {.pause_s = 5, .spin_deg_per_s = 30}};
        int64_t extra_ns[7];
        int count = 1 + random_below(&seed, COUNT_OF(extra_ns));
        for (int i = 0; i < count; i++)
            extra_ns[i] = (random_below(&seed, 400) - 40) * NS_PER_S / 10;
        struct clip_visits *visits = clip_visits_plan(&item, extra_ns, count);
        for (int64_t round = 0, stop = 0, spent_ns = 0; round < 40; round++) {
            assert_true(clip_visits_first_stop(visits, round) == stop);
            assert_true(clip_visits_spent_ns(visits, round) == spent_ns);
            assert_true(clip_visits_length_ns(visits, stop) >= item.duration_ns - NS_PER_MS);
            spent_ns += clip_visits_length_ns(visits, stop);
            stop += clip_visits_stop_count(visits, stop);
        }
        free(visits);
    }
}
