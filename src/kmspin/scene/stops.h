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

/* How long it takes from one stop to the next, also if that is a fade or a cut. */
int64_t stop_turn_ns(const struct look *look);

/* How far the object has come from its stop, from 0 to 1, with easing. */
double stop_turned_share(const struct look *look, int64_t own_ns);

/* How long an item with this look, with or without stops, takes to give way to the next item. */
#define LONGEST_TRANSITION_NS (2 * NS_PER_S)
int64_t look_transition_ns(const struct look *look);

/* The yaw, from 0 to 360, with or without stops. It is as exact after years as in the first second.
 */
double look_yaw_deg(const struct look *look, int64_t own_ns);
