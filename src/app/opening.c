#include "app/opening.h"

#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define SYNCED_ERROR_US 16000000 /* the kernel's value for "not synchronised" */
#define PLAUSIBLE_S 1735689600   /* 2025: an RTC that has lost power starts long before */
#define DOUBT_RECHECK_NS (20 * NS_PER_S)

/* A plausible date proves nothing, as systems restore the time of their last shutdown. */
static bool clock_is_right(void) {
    struct timex state = {0};
    if ((adjtimex(&state) >= 0 && state.maxerror < SYNCED_ERROR_US) ||
        access("/run/systemd/timesync/synchronized", F_OK) == 0)
        return true;
    struct error ignored;
    size_t size;
    char *rtc = file_read_text("/sys/class/rtc/rtc0/since_epoch", 64, &size, &ignored);
    bool has_kept_time = rtc && strtoll(rtc, NULL, 10) > PLAUSIBLE_S;
    free(rtc);
    return has_kept_time;
}

void opening_set_schedule(struct opening_hours *hours, const struct schedule *schedule) {
    if (!hours->why)
        hours->override = TOGGLE_AUTO;
    if (strcmp(schedule->timezone, hours->schedule.timezone) != 0) {
        if (schedule->timezone[0])
            setenv("TZ", schedule->timezone, 1);
        else
            unsetenv("TZ");
    }
    hours->schedule = *schedule;
    opening_decide(hours);
}

void opening_decide(struct opening_hours *hours) {
    hours->recheck_ns = NEVER_NS;
    hours->is_open = hours->override != TOGGLE_OFF;
    hours->is_decided = hours->override != TOGGLE_AUTO;
    hours->why = hours->is_open ? "switched on by 'kmspin display on'"
                                : "switched off by 'kmspin display off'";
    if (hours->override != TOGGLE_AUTO)
        return;
    hours->why = "no opening hours are set";
    if (week_is_always_open(&hours->schedule))
        return;

    /* Once right, a clock stays right enough, though the kernel stops vouching for it in hours. */
    hours->clock_is_trusted = hours->clock_is_trusted || clock_is_right();
    if (!hours->clock_is_trusted) {
        hours->why = "on regardless, as the clock cannot be trusted: it has no RTC and is not "
                     "synchronised";
        hours->recheck_ns = clock_now_ns() + DOUBT_RECHECK_NS;
        return;
    }
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    tzset();
    struct opening opening = week_at(&hours->schedule, wall.tv_sec);
    hours->is_open = opening.is_open;
    hours->is_decided = true;
    hours->why = opening.is_open ? "within the opening hours" : "outside the opening hours";
    if (opening.recheck_s)
        hours->recheck_ns =
            clock_now_ns() + (opening.recheck_s - wall.tv_sec) * NS_PER_S - wall.tv_nsec;
}
