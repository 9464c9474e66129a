/* A visitor turning and zooming the object, and the object's return to its own motion. */
#pragma once

#include "base/gesture.h"
#include "scene/composition.h"

#define STEERING_ZOOM_MIN 0.5
#define STEERING_ZOOM_MAX 2.5

/* All zeros means that nobody is steering. */
struct steering {
    struct nudge nudge;
    bool is_active, is_held;
    bool is_frozen; /* the visitor has chosen something else, and the nudge stays until that is
                       there */
    double yaw_deg_per_s, pitch_deg_per_s;
    int64_t touched_ns, dragged_ns, advanced_ns;
};

void steering_apply(struct steering *steering, const struct gesture *gesture);

/* Brings the nudge up to a time. While the visitor has the object, the nudge cancels the spin. */
void steering_advance(struct steering *steering, int64_t time_ns, double spin_deg_per_s);
