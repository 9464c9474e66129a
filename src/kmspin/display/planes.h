/* Shows a plane_stack on a display's overlay planes, so that a clip costs the GPU nothing. GL is
 * the route that always works, so any failure here only means that the frame is drawn with GL. */
#pragma once

#include "kms/commit.h"
#include "kms/framebuffer.h"

#define PLANE_BUFFERS_MAX (2 * KMS_OVERLAY_PLANES_MAX)

struct plane_buffer {
    struct kms_dumb_fb fb;
    uint64_t key; /* of the frame or the picture that is in it */
};

/* A zeroed struct has no buffers. */
struct planes {
    struct plane_buffer buffers[PLANE_BUFFERS_MAX];
    /* These have a bit for each buffer. They mean the same as in struct swapchain. */
    unsigned drawn, queued, shown;
    struct kms_overlay_planes commit; /* for the frame that is drawn */
    uint64_t tested_layout;           /* the last arrangement that the kernel was asked about */
    bool is_refused;                  /* what the kernel answered */
};

/* Copies the stack into buffers that are not on screen. primary is the frame that is on screen. */
bool planes_draw(struct planes *planes, struct kms_device *device, const struct kms_route *route,
                 const struct plane_stack *stack, struct kms_frame primary);

void planes_discard_drawn(struct planes *planes);
/* The same, after the kernel has refused them. That arrangement is not tried again. */
void planes_refuse_drawn(struct planes *planes);
void planes_mark_queued(struct planes *planes);
void planes_mark_shown(struct planes *planes, struct kms_device *device);

/* For a flip whose end will not be heard of: either set of buffers may be on screen. */
void planes_keep_queued(struct planes *planes);

void planes_clear(struct planes *planes, struct kms_device *device);
