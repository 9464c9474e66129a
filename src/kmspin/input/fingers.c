#include "input/fingers.h"

#include <math.h>
#include <stddef.h>

#define CLOSEST_PINCH 0.02 /* nearer than this, noise would swamp the ratio */

static struct finger place(const struct fingers *fingers, int slot, double x, double y) {
    const struct viewport *screen = &fingers->screen;
    double shorter = fmax(fmin(screen->width_px, screen->height_px), 1);
    struct finger finger = {slot, x * screen->width_px / shorter, y * screen->height_px / shorter};
    for (int i = 0; i < screen->quarter_turns; i++)
        finger = (struct finger){slot, finger.y, -finger.x};
    return finger;
}

static struct finger *find(struct fingers *fingers, int slot) {
    for (int i = 0; i < fingers->count; i++)
        if (fingers->down[i].slot == slot)
            return &fingers->down[i];
    return NULL;
}

static double spread(const struct fingers *fingers) {
    const struct finger *down = fingers->down;
    return fmax(hypot(down[0].x - down[1].x, down[0].y - down[1].y), CLOSEST_PINCH);
}

void fingers_down(struct fingers *fingers, int slot, double x, double y, int64_t time_ns) {
    if (fingers->count == 2 || find(fingers, slot))
        return;
    fingers->down[fingers->count++] = place(fingers, slot, x, y);
    struct gesture grab = {GESTURE_GRAB, time_ns, .x = x, .y = y};
    for (int i = 0; i < fingers->screen.quarter_turns; i++)
        grab = (struct gesture){GESTURE_GRAB, time_ns, .x = grab.y, .y = 1 - grab.x};
    fingers->emit(fingers->context, &grab);
}

void fingers_move(struct fingers *fingers, int slot, double x, double y, int64_t time_ns) {
    struct finger *finger = find(fingers, slot);
    if (!finger)
        return;
    struct finger before = *finger;
    double spread_before = spread(fingers);
    *finger = place(fingers, slot, x, y);
    struct gesture gesture = {fingers->count == 1 ? GESTURE_DRAG : GESTURE_ZOOM, time_ns,
                              finger->x - before.x, finger->y - before.y,
                              .factor = spread(fingers) / spread_before};
    fingers->emit(fingers->context, &gesture);
}

void fingers_up(struct fingers *fingers, int slot, int64_t time_ns) {
    struct finger *finger = find(fingers, slot);
    if (!finger)
        return;
    *finger = fingers->down[--fingers->count];
    if (fingers->count == 0)
        fingers->emit(fingers->context,
                      &(struct gesture){.kind = GESTURE_RELEASE, .time_ns = time_ns});
}
