/* What a visitor does, whatever the device. */
#pragma once

#include <stdint.h>

enum gesture_kind {
    GESTURE_GRAB,
    GESTURE_DRAG,
    GESTURE_RELEASE,
    GESTURE_ZOOM,
    GESTURE_PAUSE, /* this and GESTURE_QUIT are keys, which a service ignores */
    GESTURE_QUIT,
};

struct gesture {
    enum gesture_kind kind;
    int64_t time_ns;
    double right, down; /* of a drag, as the viewer sees it; the screen's shorter side is 1 */
    double factor;      /* of a zoom */
    double x, y; /* of a grab: from 0 to 1 across the screen and down it, as the viewer sees it */
};

typedef void gesture_fn(void *context, const struct gesture *gesture);
