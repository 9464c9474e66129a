/* Chooses the overlay planes that can show a clip and what lies over it. Pure. */
#pragma once

#include "kms/plan.h"

#define KMS_OVERLAY_PLANES_MAX (1 + STACK_PICTURES_MAX)

/* A buffer on an overlay plane. The whole buffer is scaled to fill the rectangle. */
struct kms_overlay_plane {
    uint32_t plane_id, format;
    uint32_t fb_id, width_px, height_px;
    struct screen_rect rect;
    bool is_bt709, is_full_range; /* for a YUV format */
};

/* From back to front. A zeroed struct is none. */
struct kms_overlay_planes {
    struct kms_overlay_plane all[KMS_OVERLAY_PLANES_MAX];
    int count;
};

/* Fills in the ids and the formats of so many planes in front of the route's primary plane. The
 * first takes YUV420 or NV12, and the others ARGB8888. Returns false if there are too few. */
bool kms_choose_overlay_planes(const struct kms_snapshot *found, const struct kms_route *route,
                               int count, struct kms_overlay_planes *planes);
