#include "scene/stops.h"

#include <math.h>

#include "base/clock.h"
#include "base/util.h"

#define LONGEST_TURN_S 1e6
#define SLIDE_NS (900 * NS_PER_MS)
#define FADE_NS NS_PER_S

bool look_has_stops(const struct look *look) {
    return look->pause_s > 0 && look->spin_deg_per_s != 0;
}

static int64_t pause_ns(const struct look *look) {
    return llround(look->pause_s * NS_PER_S);
}

static int64_t quarter_turn_ns(const struct look *look) {
    return llround(fmin(90 / fabs(look->spin_deg_per_s), LONGEST_TURN_S) * NS_PER_S);
}

int64_t stop_turn_ns(const struct look *look) {
    if (!look->has_own_shapes || look->transition == TRANSITION_TURN)
        return quarter_turn_ns(look);
    return look->transition == TRANSITION_FADE ? FADE_NS : 1;
}

int64_t look_transition_ns(const struct look *look) {
    if (look->transition != TRANSITION_TURN)
        return look->transition == TRANSITION_FADE ? FADE_NS : 0;
    return look->has_own_shapes ? MIN_OF(quarter_turn_ns(look), LONGEST_TRANSITION_NS) : SLIDE_NS;
}

double stop_turned_share(const struct look *look, int64_t own_ns) {
    return eased((double)(own_ns - stop_ends_ns(look, stop_at(look, own_ns))) /
                 (double)stop_turn_ns(look));
}

int64_t stop_at(const struct look *look, int64_t own_ns) {
    return MAX_OF(own_ns, 0) / (pause_ns(look) + stop_turn_ns(look));
}

int64_t stop_begins_ns(const struct look *look, int64_t stop) {
    return stop * (pause_ns(look) + stop_turn_ns(look));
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

static double turned_deg(const struct look *look, int64_t own_ns) {
    double spin = look->spin_deg_per_s;
    /* Whole turns are removed before the fraction of a second is added, to keep the precision. */
    if (!look_has_stops(look)) {
        int64_t whole_s = own_ns / NS_PER_S;
        return fmod(spin * (double)whole_s, 360) + spin * (double)(own_ns % NS_PER_S) / NS_PER_S;
    }
    return copysign(90, spin) *
           ((double)(stop_at(look, own_ns) % 4) + stop_turned_share(look, own_ns));
}

double look_yaw_deg(const struct look *look, int64_t own_ns) {
    double yaw = look->yaw_deg + turned_deg(look, own_ns);
    return yaw - 360 * floor(yaw / 360);
}
