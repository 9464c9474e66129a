/* The rhythm of an object that rests: it stands at a stop, makes a quarter turn to the next, and so
 * on. Times are the item's own, and stop 0 begins at 0. */
#pragma once

#include <stdint.h>

#include "base/look.h"

/* Whether it has stops at all. The rest are only for a look that has. */
bool look_has_stops(const struct look *look);

/* The stop at which it stands, or which it is leaving. */
int64_t stop_at(const struct look *look, int64_t own_ns);
int64_t stop_begins_ns(const struct look *look, int64_t stop);
int64_t stop_ends_ns(const struct look *look, int64_t stop);

/* The side that is nearest the eye there. */
enum face stop_side(const struct look *look, int64_t stop);

/* How many stops a visit of this length has time for. The last turn is left to the slide. */
int64_t stops_within(const struct look *look, int64_t duration_ns);

/* From 0 to 360, with stops or without. As exact after years as in the first second. */
double look_yaw_deg(const struct look *look, int64_t own_ns);
