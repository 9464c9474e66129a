#include "daemon/power.h"

#include "base/clock.h"
#include "base/log.h"

struct power power_start(struct wall_clock *clock) {
    return (struct power){.clock = clock, .override = TOGGLE_AUTO, .tv_told = TOGGLE_AUTO};
}

void power_set_schedule(struct power *power, const struct schedule *schedule) {
    wall_clock_set_zone(power->clock, schedule->timezone);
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
    if (schedule_is_always_open(&power->schedule))
        return;

    if (!wall_clock_read(power->clock, clock_now_ns()).is_trusted) {
        power->why = "on regardless, as the clock cannot be trusted: it is not synchronised, and "
                     "no RTC agrees with it";
        power->recheck_ns = power->clock->stale_ns;
        return;
    }
    struct timespec wall;
    clock_gettime(CLOCK_REALTIME, &wall);
    tzset();
    struct opening opening = schedule_at(&power->schedule, wall.tv_sec);
    power->is_on = opening.is_open;
    power->is_decided = true;
    power->why = opening.is_open ? "within the opening hours" : "outside the opening hours";
    if (opening.recheck_s)
        power->recheck_ns =
            clock_now_ns() + (opening.recheck_s - wall.tv_sec) * NS_PER_S - wall.tv_nsec;
}

bool power_may_be_off(const struct schedule *schedule) {
    struct wall_clock clock = {0};
    struct power power = power_start(&clock);
    power_set_schedule(&power, schedule);
    return !power.is_on ||
           (!schedule_is_always_open(schedule) && !clock.is_trusted && wall_clock_has_rtc());
}

void power_run(struct power *power, struct display *display, const struct device_settings *settings,
               int64_t now_ns) {
    if (now_ns >= power->recheck_ns)
        power_decide(power);
    display_set_power(display, power->is_on);

    /* Send nothing to a TV unless the opening hours or the owner decide the power, or we sent the
     * TV to standby earlier. */
    const struct kms_device *device = display_report(display).device;
    enum toggle wanted = power->is_on ? TOGGLE_ON : TOGGLE_OFF;
    if (device && settings->cec && wanted != power->tv_told &&
        (power->is_decided || power->tv_told == TOGGLE_OFF)) {
        cec_request(&power->cec, power->is_on);
        power->tv_told = wanted;
    }
    struct error err;
    if (!cec_run(&power->cec, device, settings->display.connector, now_ns, &err))
        log_warn("%s", err.text);
}

int64_t power_wake_ns(const struct power *power) {
    return MIN_OF(power->recheck_ns, cec_wake_ns(&power->cec));
}
