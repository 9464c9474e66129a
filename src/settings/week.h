/* Whether the screen should be on at a given time. No I/O and no clock. */
#pragma once

#include <time.h>

#include "settings/hours.h"

struct opening {
    bool is_open;
    time_t recheck_s; /* nothing changes before this; 0 if nothing ever does */
};

/* Local time is the process's, so the zone must have been set. A change to or from daylight saving
 * moves the hours with the clock on the wall. */
struct opening week_at(const struct schedule *schedule, time_t wall_s);

bool week_is_always_open(const struct schedule *schedule);

/* Such as "Fri 09:00-12:00, 22:00-02:00 (next day)". day 0 is Monday. */
void week_describe_day(const struct schedule *schedule, int day, char *out, size_t size);
