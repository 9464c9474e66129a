/* What the display needs from whoever draws. It knows nothing of scenes. */
#pragma once

#include "base/error.h"
#include "base/look.h"
#include "kms/plan.h"

enum activity {
    ACTIVITY_NOT_READY, /* nothing to draw yet: leave the screen as it is */
    ACTIVITY_STILL,     /* draw only when asked to */
    ACTIVITY_MOVING,
};

typedef void poster_fn(void *output, screen_fill_fn *fill, const void *context);

struct painter {
    void *context;
    /* Fills the current GL target with the picture as it should be at present_ns. A failure is
     * taken for the GPU's, and costs the context or the mode, so content that cannot be drawn is
     * for the painter to leave out. */
    bool (*paint)(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err);
    /* The GL context is about to go, and all its objects with it. */
    void (*forget_gpu)(void *context);
    /* We are now master of the graphics device on fd, or with -1 are about to close it. May be
     * NULL. */
    void (*device_changed)(void *context, int fd);
    /* May be NULL. Called before the first GL context is made. If there is a ready-made first
     * frame for this display, it passes that to show(), along with output. */
    void (*offer_poster)(void *context, const struct kms_route *route,
                         const struct viewport *viewport, poster_fn *show, void *output);
};
