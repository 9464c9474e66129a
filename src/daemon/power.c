#include "daemon/power.h"

#include <stdlib.h>
#include <string.h>
#include <sys/timex.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "settings/week.h"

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

struct power power_start(void) {
    return (struct power){.override = TOGGLE_AUTO, .tv_told = TOGGLE_AUTO};
}

void power_set_schedule(struct power *power, const struct schedule *schedule) {
    if (strcmp(schedule->timezone, power->schedule.timezone) != 0) {
        if (schedule->timezone[0])
            setenv("TZ", schedule->timezone, 1);
        else
            unsetenv("TZ");
    }
    power->schedule = *schedule;
    power_decide(power);
}

void power_decide(struct power *power) {
    power->recheck_ns = NEVER_NS;
    power->is_on = power->override != TOGGLE_OFF;
    power->is_decided = power->override != TOGGLE_AUTO;
    power->why = power->is_on ? "switched on by 'kmspin display on'"
                              : "switched off by 'kmspin display off'";
    if (power->override != TOGGLE_AUTO)
        return;
    power->why = "no opening hours are set";
    if (week_is_always_open(&power->schedule))
        return;

    /* Once right, a clock stays right enough, though the kernel stops vouching for it in hours. */
    power->clock_is_trusted = power->clock_is_trusted || clock_is_right();
    if (!power->clock_is_trusted) {
        power->why = "on regardless, as the clock cannot be trusted: it has no RTC and is not "
                     "synchronised";
        power->recheck_ns = clock_now_ns() + DOUBT_RECHECK_NS;
        return;
    }
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    tzset();
    struct opening opening = week_at(&power->schedule, wall.tv_sec);
    power->is_on = opening.is_open;
    power->is_decided = true;
    power->why = opening.is_open ? "within the opening hours" : "outside the opening hours";
    if (opening.recheck_s)
        power->recheck_ns =
            clock_now_ns() + (opening.recheck_s - wall.tv_sec) * NS_PER_S - wall.tv_nsec;
}

void power_run(struct power *power, struct display *display, const struct device_settings *settings,
               int64_t now_ns) {
    if (now_ns >= power->recheck_ns)
        power_decide(power);
    display_set_power(display, power->is_on);

    /* A TV is left alone unless there are hours to keep, or we were the ones to put it to sleep. */
    const struct kms_card *card = display_report(display).card;
    enum toggle wanted = power->is_on ? TOGGLE_ON : TOGGLE_OFF;
    if (card && settings->cec && wanted != power->tv_told &&
        (power->is_decided || power->tv_told == TOGGLE_OFF)) {
        cec_request(&power->cec, power->is_on);
        power->tv_told = wanted;
    }
    cec_run(&power->cec, card, settings->display.connector, now_ns);
}

int64_t power_wake_ns(const struct power *power) {
    return MIN_OF(power->recheck_ns, cec_wake_ns(&power->cec));
}
