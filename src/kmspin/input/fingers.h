/* Converts finger positions on a touch panel to drags and pinches. Pure. */
#pragma once

#include "base/gesture.h"
#include "base/look.h"

/* Set emit, context and screen, and zero the rest. */
struct fingers {
    gesture_fn *emit;
    void *context;
    struct viewport screen;
    struct finger {
        int slot;
        double x, y; /* as the viewer sees it; the screen's shorter side is 1 */
    } down[2];       /* a third finger is ignored */
    int count;
};

/* x and y run from 0 to 1 over the panel as it is wired, whichever way up it hangs. */
void fingers_down(struct fingers *fingers, int slot, double x, double y, int64_t time_ns);
void fingers_move(struct fingers *fingers, int slot, double x, double y, int64_t time_ns);
void fingers_up(struct fingers *fingers, int slot, int64_t time_ns);
