#include "display/frame_clock.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/util.h"

/* A clip's frames may be due just at the vblanks, where the least jitter would decide which vblank
 * each frame gets. So the decision leans one way by this much, until it has had to go the other. */
#define LEAN_NS NS_PER_MS

struct frame_clock frame_clock_start(double refresh_hz, int divisor) {
    return (struct frame_clock){.period_ns = llround(NS_PER_S / refresh_hz), .divisor = divisor};
}

int64_t frame_clock_due_ns(const struct frame_clock *clock) {
    if (!clock->is_paced)
        return clock->target_ns + clock->divisor * clock->period_ns;
    /* At once, unless the last frame never got as far as a flip. */
    return !clock->queued_ns && clock->target_ns > clock->flip_ns + clock->period_ns / 2
               ? clock->target_ns
               : 0;
}

int64_t frame_clock_commit_ns(const struct frame_clock *clock) {
    if (!clock->is_paced || (clock->divisor == 1 && !clock->is_for_change))
        return 0;
    /* Commit just after the last vblank that is to be skipped. An earlier commit would be shown at
     * that vblank. */
    return clock->target_ns - clock->period_ns + clock->period_ns / 16;
}

/* A flip's timestamp can lie a little ahead: it is the time of the first visible line. */
static int64_t vblank_after(const struct frame_clock *clock, int64_t time_ns) {
    return clock->flip_ns + ((time_ns - clock->flip_ns) / clock->period_ns + 1) * clock->period_ns;
}

int64_t frame_clock_next_ns(const struct frame_clock *clock, int64_t now_ns, bool is_drawn) {
    int64_t last_ns = MAX_OF(clock->flip_ns, clock->queued_ns),
            soonest_ns = vblank_after(clock, now_ns);
    if (is_drawn)
        return MAX_OF(MAX_OF(clock->target_ns, last_ns + clock->period_ns), soonest_ns);
    return MAX_OF(last_ns + clock->divisor * clock->period_ns, soonest_ns);
}

void frame_clock_queued(struct frame_clock *clock, int64_t now_ns) {
    clock->queued_ns = clock->is_paced ? vblank_after(clock, now_ns) : 0;
}

static int64_t lean_ns(const struct frame_clock *clock) {
    return clock->rounds_up ? -LEAN_NS : LEAN_NS;
}

static int64_t vblank_for_change(const struct frame_clock *clock, int64_t due_ns) {
    return vblank_after(clock, MAX_OF(due_ns - lean_ns(clock), clock->flip_ns));
}

/* On a paced display the frame is drawn up to two refreshes early, and its commit waits. */
int64_t frame_clock_change_ns(const struct frame_clock *clock, int64_t due_ns) {
    if (due_ns == NEVER_NS)
        return NEVER_NS;
    if (clock->is_paced)
        return vblank_for_change(clock, due_ns) - clock->period_ns * 5 / 2;
    int64_t step_ns = clock->divisor * clock->period_ns;
    return clock->target_ns +
           MAX_OF((due_ns - clock->target_ns + step_ns - 1) / step_ns, 1) * step_ns;
}

static void aim_at_change(struct frame_clock *clock, int64_t now_ns, int64_t due_ns) {
    int64_t vblank_ns = vblank_for_change(clock, due_ns), wait_ns = vblank_ns - due_ns;
    int64_t soonest_ns = frame_clock_next_ns(clock, now_ns, false);
    clock->target_ns = MAX_OF(vblank_ns, soonest_ns);
    if (wait_ns < 2 * LEAN_NS || wait_ns > clock->period_ns - 2 * LEAN_NS)
        clock->rounds_up = wait_ns > 2 * LEAN_NS;
}

int64_t frame_clock_paint_ns(const struct frame_clock *clock) {
    return clock->target_ns + (clock->is_paced && clock->is_for_change ? lean_ns(clock) : 0);
}

int64_t frame_clock_begin(struct frame_clock *clock, int64_t now_ns, int64_t due_ns) {
    clock->is_for_change = now_ns >= frame_clock_change_ns(clock, due_ns);
    if (clock->is_paced && clock->is_for_change) {
        aim_at_change(clock, now_ns, due_ns);
    } else if (clock->is_paced) {
        clock->target_ns = frame_clock_next_ns(clock, now_ns, false);
    } else if (clock->target_ns == 0) {
        clock->target_ns = now_ns;
    } else {
        /* Whole steps, so that a timer that fires late does not slow the rate. */
        int64_t step_ns = clock->divisor * clock->period_ns;
        clock->target_ns += MAX_OF((now_ns - clock->target_ns) / step_ns, 1) * step_ns;
    }
    return clock->target_ns;
}

int frame_clock_flipped(struct frame_clock *clock, uint32_t sequence, int64_t time_ns) {
    uint32_t refreshes = sequence - clock->flip_sequence;
    int64_t elapsed_ns = time_ns - clock->flip_ns;
    bool was_paced = clock->is_paced, had_flipped = clock->has_flipped;
    clock->is_paced = had_flipped && refreshes > 0 &&
                      llabs(elapsed_ns - refreshes * clock->period_ns) < elapsed_ns / 4;
    clock->has_flipped = true;
    clock->queued_ns = 0;
    clock->flip_sequence = sequence;
    clock->flip_ns = time_ns;

    int64_t before_ns = clock->shown_ns, step_ns = clock->divisor * clock->period_ns;
    clock->shown_ns = clock->is_paced ? time_ns : clock->target_ns;
    if (!had_flipped || was_paced != clock->is_paced)
        return 0;
    int64_t late_ns = clock->shown_ns - before_ns - step_ns - clock->period_ns / 2;
    return late_ns > 0 ? (int)MIN_OF(late_ns / step_ns + 1, 1'000'000) : 0;
}
