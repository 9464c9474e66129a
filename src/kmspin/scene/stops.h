/* The rhythm of an object that rests: it stands at a stop, makes a quarter turn to the next, and so
 * on. Times are the item's own, and stop 0 begins at 0. */
#pragma once

#include <stdint.h>

#include "base/look.h"

/* The functions about stops may be called only for a look that has stops. */
bool look_has_stops(const struct look *look);

/* The stop at which the object stands, or which it is leaving. */
int64_t stop_at(const struct look *look, int64_t own_ns);
int64_t stop_begins_ns(const struct look *look, int64_t stop);
int64_t stop_ends_ns(const struct look *look, int64_t stop);

/* The side that is nearest the eye at a stop. */
enum face stop_side(const struct look *look, int64_t stop);

/* How many stops a visit of this length has time for. The slide replaces the last turn. */
int64_t stops_within(const struct look *look, int64_t duration_ns);

/* The yaw, from 0 to 360, with or without stops. It is as exact after years as in the first second.
 */
double look_yaw_deg(const struct look *look, int64_t own_ns);
