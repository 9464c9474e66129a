#include "show/items/face_pictures.h"

#include <math.h>

#include "base/clock.h"
#include "base/util.h"
#include "scene/stops.h"

/* Finds the eye's angle round the object's upright axis, and its distance from that axis. A reach
 * of 1 is the least distance from which a side is seen well. */
static void find_eye(const struct look *look, double *bearing_deg, double *reach) {
    struct point eye = look->camera.is_auto ? (struct point){0, 0, 4} : look->camera.at;
    double pitch = look->pitch_deg * M_PI / 180;
    double depth = eye.z * cos(pitch) - eye.y * sin(pitch);
    *bearing_deg = atan2(eye.x, depth) * 180 / M_PI;
    *reach = hypot(eye.x, depth) / 1.5;
}

static int free_before(const struct face_pictures *pictures, int face) {
    int count = 0;
    for (int i = 0; i < face; i++)
        count += !pictures->is_taken[i];
    return count;
}

bool face_pictures_need_visits(const struct face_pictures *pictures) {
    double bearing_deg, reach;
    find_eye(pictures->look, &bearing_deg, &reach);
    return pictures->count > 1 && (pictures->look->spin_deg_per_s == 0 || reach < 1 ||
                                   free_before(pictures, SIDE_COUNT) == 0);
}

/* How often a side has passed the point, a quarter turn after facing the eye, where it is sure to
 * be out of sight. A side that starts out of sight keeps its picture until it has been seen. */
static int64_t laps_of(const struct look *look, enum face side, int64_t time_ns) {
    double bearing_deg, reach;
    find_eye(look, &bearing_deg, &reach);
    double past_eye =
        (look->yaw_deg + 90.0 * side - bearing_deg) * copysign(1, look->spin_deg_per_s);
    /* Bring it to between -330 and 30. A side that is already leaving the view has not really been
     * seen. */
    past_eye -= 360 * ceil((past_eye - 30) / 360);
    double turned = fabs(look->spin_deg_per_s) * fmax((double)time_ns, 0) / NS_PER_S;
    return (int64_t)fmax(floor((past_eye + turned - 90) / 360) + 1, 0);
}

/* Each stop shows the album's next picture. The four sides carry the pictures of the previous stop,
 * this stop and the next two stops, so a side's picture changes while the side is at the back. */
static int64_t place_at_stops(const struct face_pictures *pictures, enum face side,
                              int64_t time_ns) {
    const struct look *look = pictures->look;
    int64_t stop = MAX_OF(stop_at(look, time_ns) - 1, 0);
    while (stop_side(look, stop) != side)
        stop++;
    int64_t place = free_before(pictures, stop_side(look, 0)) +
                    stop / SIDE_COUNT * free_before(pictures, SIDE_COUNT);
    for (int earlier = 0; earlier < stop % SIDE_COUNT; earlier++)
        place += !pictures->is_taken[stop_side(look, earlier)];
    return place;
}

int face_pictures_pick(const struct face_pictures *pictures, enum face face, int64_t time_ns,
                       int64_t visit) {
    int64_t place = free_before(pictures, face);
    if (face_pictures_need_visits(pictures))
        place += visit;
    else if (face < SIDE_COUNT && look_has_stops(pictures->look))
        place = place_at_stops(pictures, face, time_ns);
    else if (face < SIDE_COUNT)
        place += free_before(pictures, SIDE_COUNT) * laps_of(pictures->look, face, time_ns);
    return (int)((place + pictures->offset) % pictures->count);
}

static int64_t common_divisor(int64_t one, int64_t other) {
    return other ? common_divisor(other, one % other) : one;
}

int64_t face_pictures_loop(const struct face_pictures *pictures, bool has_plain_top) {
    int64_t free_sides = free_before(pictures, SIDE_COUNT), count = MAX_OF(pictures->count, 1);
    bool are_sides_alike = free_sides == SIDE_COUNT && has_plain_top;
    if (are_sides_alike && look_has_stops(pictures->look))
        return count;
    return SIDE_COUNT * count / common_divisor(count, free_sides);
}
