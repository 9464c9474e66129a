/* Whether the screen is on: the opening hours, the state of the clock, and the owner's override. */
#pragma once

#include "daemon/wall_clock.h"
#include "display/display.h"
#include "kms/cec.h"
#include "settings/settings.h"

struct power {
    struct wall_clock *clock; /* borrowed */
    struct schedule schedule;
    enum toggle override; /* TOGGLE_AUTO to follow the schedule */
    bool is_on;
    /* Whether the opening hours or the owner set is_on. Otherwise the screen is on by default. */
    bool is_decided;
    const char *why;
    int64_t recheck_ns;

    struct cec cec;
    enum toggle tv_told; /* TOGGLE_AUTO while the TV has been told nothing */
};

struct power power_start(struct wall_clock *clock);

/* Also sets the process's time zone to the schedule's. */
void power_set_schedule(struct power *power, const struct schedule *schedule);

/* Call after changing the override, and when the clock has been set. */
void power_decide(struct power *power);

/* For early in a boot: whether it is outside the opening hours, or might prove to be once the
 * real-time clock (RTC) has set the time. */
bool power_may_be_off(const struct schedule *schedule);

/* Switches the display, and through CEC the TV, on or off as decided. */
void power_run(struct power *power, struct display *display, const struct device_settings *settings,
               int64_t now_ns);
int64_t power_wake_ns(const struct power *power);
