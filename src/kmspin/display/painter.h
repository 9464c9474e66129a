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
    /* Fills the current GL target with the picture as it should be at present_ns. The display
     * treats a failure as a GPU fault, and replaces the context or lowers the mode. So the painter
     * must itself leave out any content that cannot be drawn. */
    bool (*paint)(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err);
    /* The GL context is about to go, and all its objects with it. */
    void (*forget_gpu)(void *context);
    /* Called when we have become master of the graphics device on fd, and with -1 before that
     * device is closed. May be NULL. */
    void (*device_changed)(void *context, int fd);
    /* Called before the first GL context is made. If the painter has a poster (a ready-made first
     * frame) for this display, it passes the poster and output to show(). May be NULL. */
    void (*offer_poster)(void *context, const struct kms_route *route,
                         const struct viewport *viewport, poster_fn *show, void *output);
    /* Called before paint(). Describes the picture at present_ns, if that is a full-screen clip
     * which the display may show by itself. If the display does so, it calls paint() only when it
     * needs a new underlay. May be NULL. */
    bool (*stack)(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct plane_stack *stack);
    /* When the picture that was last painted or stacked is due to change, as a clip does with each
     * frame; or NEVER_NS. The display then draws a frame even if the picture is still. May be NULL.
     */
    int64_t (*next_change_ns)(void *context);
};
