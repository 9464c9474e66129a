#include "kms/overlay_planes.h"

#include <drm_fourcc.h>

static bool takes(const struct kms_plane *plane, uint32_t format) {
    for (int i = 0; i < plane->layout_count; i++)
        if (plane->layouts[i].format == format)
            return true;
    return false;
}

/* Without these two properties, nothing says how the plane would convert the colours. */
static uint32_t format_on(const struct kms_plane *plane, bool is_yuv) {
    if (!is_yuv)
        return takes(plane, DRM_FORMAT_ARGB8888) ? DRM_FORMAT_ARGB8888 : 0;
    const uint32_t *properties = plane->object.properties;
    if (!properties[PROPERTY_COLOR_ENCODING] || !properties[PROPERTY_COLOR_RANGE])
        return 0;
    return takes(plane, DRM_FORMAT_YUV420) ? DRM_FORMAT_YUV420
           : takes(plane, DRM_FORMAT_NV12) ? DRM_FORMAT_NV12
                                           : 0;
}

static bool is_in_front(const struct kms_plane *plane, const struct kms_plane *other) {
    return plane->zpos != other->zpos ? plane->zpos > other->zpos
                                      : other->is_primary || plane->object.id > other->object.id;
}

bool kms_choose_overlay_planes(const struct kms_snapshot *found, const struct kms_route *route,
                               int count, struct kms_overlay_planes *planes) {
    *planes = (struct kms_overlay_planes){0};
    if (!found->is_atomic)
        return false;
    const struct kms_plane *behind = kms_find_plane(found, route->plane_id);
    uint32_t crtc_bit = 1U << (kms_find_crtc(found, route->crtc_id) - found->crtcs);
    while (behind && planes->count < count) {
        const struct kms_plane *best = NULL;
        bool is_yuv = planes->count == 0;
        for (const struct kms_plane *plane = found->planes;
             plane < found->planes + found->plane_count; plane++)
            if (plane->is_overlay && plane->possible_crtcs & crtc_bit && format_on(plane, is_yuv) &&
                is_in_front(plane, behind) && (!best || is_in_front(best, plane)))
                best = plane;
        if ((behind = best))
            planes->all[planes->count++] =
                (struct kms_overlay_plane){best->object.id, .format = format_on(best, is_yuv)};
    }
    return planes->count == count;
}
