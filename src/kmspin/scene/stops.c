#include "scene/stops.h"

#include <math.h>

#include "base/clock.h"
#include "base/util.h"

#define LONGEST_TURN_S 1e6

bool look_has_stops(const struct look *look) {
    return look->pause_s > 0 && look->spin_deg_per_s != 0;
}

static int64_t pause_ns(const struct look *look) {
    return llround(look->pause_s * NS_PER_S);
}

static int64_t turn_ns(const struct look *look) {
    return llround(fmin(90 / fabs(look->spin_deg_per_s), LONGEST_TURN_S) * NS_PER_S);
}

int64_t stop_at(const struct look *look, int64_t own_ns) {
    return MAX_OF(own_ns, 0) / (pause_ns(look) + turn_ns(look));
}

int64_t stop_begins_ns(const struct look *look, int64_t stop) {
    return stop * (pause_ns(look) + turn_ns(look));
}

int64_t stop_ends_ns(const struct look *look, int64_t stop) {
    return stop_begins_ns(look, stop) + pause_ns(look);
}

enum face stop_side(const struct look *look, int64_t stop) {
    double eye_deg =
        look->camera.is_auto ? 0 : atan2(look->camera.at.x, look->camera.at.z) * 180 / M_PI;
    int64_t side =
        lround((eye_deg - look->yaw_deg) / 90) + (look->spin_deg_per_s < 0 ? stop : -stop);
    return (enum face)((side % SIDE_COUNT + SIDE_COUNT) % SIDE_COUNT);
}

int64_t stops_within(const struct look *look, int64_t duration_ns) {
    return MAX_OF(stop_at(look, duration_ns + turn_ns(look) / 2), 1);
}

static double turned_deg(const struct look *look, int64_t own_ns) {
    double spin = look->spin_deg_per_s;
    /* Whole turns are removed before the fraction of a second is added, to keep the precision. */
    if (!look_has_stops(look)) {
        int64_t whole_s = own_ns / NS_PER_S;
        return fmod(spin * (double)whole_s, 360) + spin * (double)(own_ns % NS_PER_S) / NS_PER_S;
    }
    int64_t stop = stop_at(look, own_ns);
    double share = fmax((double)(own_ns - stop_ends_ns(look, stop)) / (double)turn_ns(look), 0);
    return copysign(90, spin) * ((double)(stop % 4) + eased(share));
}

double look_yaw_deg(const struct look *look, int64_t own_ns) {
    double yaw = look->yaw_deg + turned_deg(look, own_ns);
    return yaw - 360 * floor(yaw / 360);
}
