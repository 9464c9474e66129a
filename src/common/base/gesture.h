/* What a visitor does, whatever the device. */
#pragma once

#include <stdint.h>

enum gesture_kind {
    GESTURE_GRAB,
    GESTURE_DRAG,
    GESTURE_RELEASE,
    GESTURE_ZOOM,
    GESTURE_PAUSE, /* these two are keys, which a service ignores */
    GESTURE_QUIT,
};

struct gesture {
    enum gesture_kind kind;
    int64_t time_ns;
    double right, down; /* a drag, as the viewer sees it, in shorter sides of the screen */
    double factor;      /* a zoom */
};

typedef void gesture_fn(void *context, const struct gesture *gesture);
