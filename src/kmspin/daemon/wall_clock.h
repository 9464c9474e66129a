/* The date and the time of day, and whether they can be believed. */
#pragma once

#include "settings/schedule.h"

/* Start with a zeroed struct. */
struct wall_clock {
    char timezone[TIMEZONE_SIZE];
    bool is_trusted;
    struct local_time local;
    int64_t stale_ns; /* when local has to be read again, on the monotonic clock */
};

/* Sets the process's time zone. An empty zone means the system's zone. */
void wall_clock_set_zone(struct wall_clock *clock, const char *zone);

/* Call when the system's clock has been set. */
void wall_clock_note_step(struct wall_clock *clock);

/* Costs next to nothing until stale_ns. */
struct local_time wall_clock_read(struct wall_clock *clock, int64_t now_ns);

bool wall_clock_has_rtc(void);
/* Whether the time has come from the network. */
bool wall_clock_is_synchronised(void);

/* For a command that a person has typed, who would notice a wrong date. Any plausible date is
 * trusted. */
struct local_time wall_clock_take_on_trust(void);
