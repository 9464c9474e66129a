/* Changing what a graphics device shows, through the atomic API or the legacy one. On failure
 * err->code is the kernel's, and the screen is as it was. */
#pragma once

#include "kms/device.h"

struct kms_frame {
    uint32_t fb_id;
    uint32_t width_px, height_px;            /* less than the mode's only if the plane can scale */
    const struct kms_overlay_planes *planes; /* in front of it; may be NULL */
};

/* Switches off every output that is lit but not in the plan, and any cursor or overlay that an
 * earlier program left. Call it straight after a probe, and before the plan's modesets. */
bool kms_clear_for_plan(struct kms_device *device, const struct kms_plan *plan, struct error *err);

/* Blocks until the frame, which has no overlay planes, is on screen. With the mode already set, the
 * picture does not blank. */
bool kms_modeset(struct kms_device *device, const struct kms_route *route,
                 const struct kms_frame *frame, struct error *err);

/* Queues each route's frame for its next vertical blank. An event with this serial says when the
 * frame is shown. Only the atomic API takes more than one route. */
bool kms_flip(struct kms_device *device, const struct kms_route *const *routes,
              const struct kms_frame *frames, int count, uint32_t serial, struct error *err);

/* Asks, without changing anything, whether the plane could enlarge a part of this frame. */
bool kms_can_scale(struct kms_device *device, const struct kms_route *route,
                   const struct kms_frame *frame);

/* Asks, without changing anything, whether the frame could be shown with its overlay planes. */
bool kms_can_show(struct kms_device *device, const struct kms_route *route,
                  const struct kms_frame *frame);

bool kms_switch_off(struct kms_device *device, const struct kms_route *route, struct error *err);

/* Puts back what was on screen before our first commit, as far as it can. */
void kms_restore(struct kms_device *device);
