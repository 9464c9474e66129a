#include "show/engine/steering.h"

#include <math.h>

#include "base/clock.h"
#include "base/util.h"

#define DEGREES_PER_SCREEN 180 /* about what keeps a face under the finger */
#define PITCH_MAX_DEG 110
#define SPEED_MAX_DEG_PER_S 720
#define SPEED_SMOOTHING_S 0.04
#define FLING_WITHIN_S 0.1 /* a finger that rested for longer lets go without a throw */
#define COASTING_S 0.7     /* for the speed to fall to 1/e */
#define IDLE_S 3.0
#define RETURN_S 2.0
#define AT_REST_S 8.0
#define FORGOTTEN_S 30.0 /* a raindrop or a stuck contact is not a visitor */

static double seconds(int64_t ns) {
    return (double)ns / NS_PER_S;
}

static double blend_speed(double speed, double degrees, double step_s) {
    speed += (degrees / step_s - speed) * (1 - exp(-step_s / SPEED_SMOOTHING_S));
    return CLAMP_TO(speed, -SPEED_MAX_DEG_PER_S, SPEED_MAX_DEG_PER_S);
}

static void turn(struct nudge *nudge, double yaw_deg, double pitch_deg) {
    nudge->yaw_deg = remainder(nudge->yaw_deg + yaw_deg, 360);
    nudge->pitch_deg = CLAMP_TO(nudge->pitch_deg + pitch_deg, -PITCH_MAX_DEG, PITCH_MAX_DEG);
}

void steering_apply(struct steering *steering, const struct gesture *gesture) {
    double step_s = fmax(seconds(gesture->time_ns - steering->dragged_ns), 0.001);
    if (gesture->kind == GESTURE_DRAG) {
        double yaw = gesture->right * DEGREES_PER_SCREEN,
               pitch = gesture->down * DEGREES_PER_SCREEN;
        turn(&steering->nudge, yaw, pitch);
        steering->yaw_deg_per_s = blend_speed(steering->yaw_deg_per_s, yaw, step_s);
        steering->pitch_deg_per_s = blend_speed(steering->pitch_deg_per_s, pitch, step_s);
    } else if (gesture->kind == GESTURE_ZOOM) {
        double zoom = steering->nudge.log_zoom + log(gesture->factor);
        steering->nudge.log_zoom = CLAMP_TO(zoom, log(STEERING_ZOOM_MIN), log(STEERING_ZOOM_MAX));
    } else if (gesture->kind == GESTURE_GRAB || step_s > FLING_WITHIN_S) {
        steering->yaw_deg_per_s = steering->pitch_deg_per_s = 0;
    }
    if (gesture->kind != GESTURE_ZOOM) {
        steering->is_held = gesture->kind != GESTURE_RELEASE;
        steering->dragged_ns = gesture->time_ns;
    }
    if (!steering->is_active)
        steering->advanced_ns = gesture->time_ns;
    steering->is_active = true;
    steering->is_frozen = false;
    steering->touched_ns = gesture->time_ns;
}

void steering_advance(struct steering *steering, int64_t time_ns, double spin_deg_per_s) {
    double step_s = seconds(time_ns - steering->advanced_ns);
    if (!steering->is_active || step_s <= 0)
        return;
    steering->advanced_ns = time_ns;
    struct nudge *nudge = &steering->nudge;
    double idle_s = seconds(time_ns - steering->touched_ns);
    if (steering->is_held && idle_s > FORGOTTEN_S) {
        steering_apply(steering, &(struct gesture){.kind = GESTURE_RELEASE, .time_ns = time_ns});
        idle_s = 0;
    }
    if (steering->is_held) {
        turn(nudge, -spin_deg_per_s * step_s, 0);
        return;
    }

    double kept = exp(-step_s / COASTING_S), coasted_s = COASTING_S * (1 - kept);
    double back = eased((idle_s - IDLE_S) / RETURN_S);
    turn(nudge, steering->yaw_deg_per_s * coasted_s - spin_deg_per_s * step_s * (1 - back),
         steering->pitch_deg_per_s * coasted_s);
    steering->yaw_deg_per_s *= kept;
    steering->pitch_deg_per_s *= kept;

    /* A spinning object goes on from wherever it was left. A still object has a pose to return to.
     */
    steering->is_active = idle_s < AT_REST_S;
    double left = steering->is_active ? exp(-2 * back * step_s) : 0;
    nudge->pitch_deg *= left;
    nudge->log_zoom *= left;
    nudge->yaw_deg *= spin_deg_per_s == 0 ? left : 1;
}
