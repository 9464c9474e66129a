/* Whether the screen is on: the opening hours, the state of the clock, and the owner's override. */
#pragma once

#include "base/screen.h"
#include "show/week.h"

struct opening_hours {
    struct schedule schedule;
    enum toggle override; /* TOGGLE_AUTO to follow the schedule */
    bool clock_is_trusted;
    bool is_open;
    bool is_decided; /* by hours or the owner, and not on merely for want of either */
    const char *why;
    int64_t recheck_ns;
};

/* Also makes the schedule's zone the process's. Zero the struct before the first call. */
void opening_set_schedule(struct opening_hours *hours, const struct schedule *schedule);

/* Call after changing the override, when the clock has been set, and at recheck_ns. */
void opening_decide(struct opening_hours *hours);
