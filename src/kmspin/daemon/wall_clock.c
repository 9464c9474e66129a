#include "daemon/wall_clock.h"

#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"

#define RTC "/sys/class/rtc/rtc0"
#define SYNCED_ERROR_US 16'000'000 /* the kernel's value for "not synchronised" */
#define DRIFT_MAX_S 600
#define ZONE_MAX_S (14 * 3600)
#define DOUBT_RECHECK_NS (20 * NS_PER_S)

static bool rtc_keeps_local_time(void) {
    struct error ignored;
    size_t size;
    char *text = file_read_text("/etc/adjtime", 4096, &size, &ignored);
    bool is_local = text && strstr(text, "LOCAL");
    free(text);
    return is_local;
}

bool wall_clock_is_synchronised(void) {
    struct timex state = {0};
    return (adjtimex(&state) >= 0 && state.maxerror < SYNCED_ERROR_US) ||
           access("/run/systemd/timesync/synchronized", F_OK) == 0;
}

/* The time is right if it is synchronised, or if it agrees with a real-time clock (RTC). A
 * plausible date proves nothing, because systems restore the time of their last shutdown. Some do
 * that even when a good RTC has set the time. */
static bool is_right(void) {
    if (wall_clock_is_synchronised())
        return true;
    struct error ignored;
    size_t size;
    char *text = file_read_text(RTC "/since_epoch", 64, &size, &ignored);
    long long rtc_s = text ? strtoll(text, NULL, 10) : 0;
    free(text);
    return rtc_s > PLAUSIBLE_WALL_S &&
           llabs(rtc_s - time(NULL)) <= DRIFT_MAX_S + (rtc_keeps_local_time() ? ZONE_MAX_S : 0);
}

void wall_clock_set_zone(struct wall_clock *clock, const char *zone) {
    if (strcmp(zone, clock->timezone) == 0)
        return;
    if (zone[0])
        setenv("TZ", zone, 1);
    else
        unsetenv("TZ");
    text_format(clock->timezone, sizeof clock->timezone, "%s", zone);
    clock->stale_ns = 0;
}

void wall_clock_note_step(struct wall_clock *clock) {
    clock->stale_ns = 0;
}

struct local_time wall_clock_read(struct wall_clock *clock, int64_t now_ns) {
    if (now_ns < clock->stale_ns)
        return clock->local;
    /* A clock that was right once stays trusted, although the kernel stops calling it synchronised
     * after some hours. */
    clock->is_trusted = clock->is_trusted || is_right();
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    tzset();
    clock->local = (struct local_time){local_minute_at(wall.tv_sec), clock->is_trusted};
    clock->stale_ns =
        clock_now_ns() +
        (clock->is_trusted ? (60 - wall.tv_sec % 60) * NS_PER_S - wall.tv_nsec : DOUBT_RECHECK_NS);
    return clock->local;
}

bool wall_clock_has_rtc(void) {
    return access(RTC, F_OK) == 0;
}

struct local_time wall_clock_take_on_trust(void) {
    time_t wall_s = time(NULL);
    tzset();
    return (struct local_time){local_minute_at(wall_s), wall_s > PLAUSIBLE_WALL_S};
}
