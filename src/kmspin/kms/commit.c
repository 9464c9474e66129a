/* What the kernel promises, and what the rest of kmspin leans on.
 * docs/kms-primer.md explains the terms.
 *
 * - An atomic commit is checked as a whole before any of it is applied. If it is refused, nothing
 *   has changed. Properties that it does not name keep their values, even another program's.
 * - Without ALLOW_MODESET it is refused if it would blank the screen. Even with it, setting the
 *   mode that is already set does not blank the screen.
 * - A blocking commit, like the legacy drmModeSetCrtc(), returns once the new framebuffer is being
 *   scanned out.
 * - A page flip returns at once, and takes effect during a vblank, so it never tears. The kernel
 *   waits for the GPU to finish the buffer first, so no glFinish() is needed. gpu/surface.c has the
 *   two exceptions.
 * - Each flip that is accepted gets one event. Until then the old buffer may still be read, and
 *   another flip on that CRTC fails with EBUSY. Drivers have broken this promise, so
 *   display/output.c keeps a deadline.
 * - On vc4, a commit takes effect only after the one before it has, on any CRTC.
 * - ENOSPC means that the graphics device cannot read or scale that many pixels in time.
 * - A framebuffer keeps its buffer alive. Removing a framebuffer that is on screen switches its
 *   plane off, and so does closing the device's last descriptor.
 * - Only the master may commit; anyone else gets EACCES. A device that has gone gives ENODEV. */
#include "kms/commit.h"

#include <errno.h>
#include <xf86drm.h>

/* libdrm returns -errno from some calls and -1 from others, and sets errno in all. */
static bool check(int result, const char *what, struct error *err) {
    return result == 0 || error_system(err, errno, "%s", what);
}

static void set(struct kms_device *device, const struct kms_object *object,
                enum kms_property property, uint64_t value) {
    if (object->properties[property])
        drmModeAtomicAddProperty(device->request, object->id, object->properties[property], value);
}

static bool commit(struct kms_device *device, uint32_t flags, uint32_t serial, const char *what,
                   struct error *err) {
    void *user_data = (void *)(uintptr_t)serial; /* NOLINT(performance-no-int-to-ptr) */
    bool ok = drmModeAtomicGetCursor(device->request) == 0 ||
              check(drmModeAtomicCommit(device->fd, device->request, flags, user_data), what, err);
    drmModeAtomicSetCursor(device->request, 0);
    return ok;
}

static void add_plane_off(struct kms_device *device, const struct kms_plane *plane) {
    set(device, &plane->object, PROPERTY_FB_ID, 0);
    set(device, &plane->object, PROPERTY_CRTC_ID, 0);
}

static void add_place(struct kms_device *device, const struct kms_object *plane,
                      struct screen_rect rect) {
    set(device, plane, PROPERTY_SRC_X, 0);
    set(device, plane, PROPERTY_SRC_Y, 0);
    set(device, plane, PROPERTY_CRTC_X, (uint64_t)rect.left_px);
    set(device, plane, PROPERTY_CRTC_Y, (uint64_t)rect.top_px);
    set(device, plane, PROPERTY_CRTC_W, (uint64_t)rect.width_px);
    set(device, plane, PROPERTY_CRTC_H, (uint64_t)rect.height_px);
    /* The console may have left the plane rotated. We rotate the picture as we draw it. */
    set(device, plane, PROPERTY_ROTATION, DRM_MODE_ROTATE_0);
}

/* ---- Our overlay planes ---- */

static bool has_plane(const struct kms_overlay_planes *planes, uint32_t plane_id) {
    for (int i = 0; planes && i < planes->count; i++)
        if (planes->all[i].plane_id == plane_id)
            return true;
    return false;
}

/* The two colour properties are enums, with the same values in every driver. */
static void add_overlay_plane(struct kms_device *device, uint32_t crtc_id,
                              const struct kms_overlay_plane *own) {
    const struct kms_object *plane = &kms_find_plane(&device->found, own->plane_id)->object;
    set(device, plane, PROPERTY_FB_ID, own->fb_id);
    set(device, plane, PROPERTY_CRTC_ID, crtc_id);
    set(device, plane, PROPERTY_SRC_W, (uint64_t)own->width_px << 16);
    set(device, plane, PROPERTY_SRC_H, (uint64_t)own->height_px << 16);
    add_place(device, plane, own->rect);
    set(device, plane, PROPERTY_COLOR_ENCODING, own->is_bt709);
    set(device, plane, PROPERTY_COLOR_RANGE, own->is_full_range);
}

/* Switches off those of the CRTC's overlay planes that are not among the new planes. */
static void add_overlay_planes(struct kms_device *device, uint32_t crtc_id,
                               const struct kms_overlay_planes *planes) {
    const struct kms_overlay_planes *lit = &device->lit_planes;
    for (int i = 0; device->lit_planes_crtc_id == crtc_id && i < lit->count; i++)
        if (!has_plane(planes, lit->all[i].plane_id))
            add_plane_off(device, kms_find_plane(&device->found, lit->all[i].plane_id));
    for (int i = 0; planes && i < planes->count; i++)
        add_overlay_plane(device, crtc_id, &planes->all[i]);
}

/* Call it once the kernel has taken the commit. */
static void note_overlay_planes(struct kms_device *device, uint32_t crtc_id,
                                const struct kms_overlay_planes *planes) {
    if (planes && planes->count > 0) {
        device->lit_planes = *planes;
        device->lit_planes_crtc_id = crtc_id;
    } else if (device->lit_planes_crtc_id == crtc_id) {
        device->lit_planes.count = 0;
    }
}

/* ---- What was there before ---- */

static void remember_earlier(struct kms_device *device) {
    for (int i = 0; !device->has_committed && i < device->found.connector_count; i++) {
        const struct kms_connector *connector = &device->found.connectors[i];
        const struct kms_crtc *crtc = kms_find_crtc(&device->found, connector->crtc_id);
        if (crtc && crtc->has_mode && crtc->fb_id && device->earlier_count < KMS_ROUTES_MAX)
            device->earlier[device->earlier_count++] =
                (struct kms_earlier){*crtc, connector->object.id};
    }
    device->has_committed = true;
}

void kms_restore(struct kms_device *device) {
    if (device->lit_planes.count > 0) {
        add_overlay_planes(device, device->lit_planes_crtc_id, NULL);
        commit(device, 0, 0, "", &(struct error){0});
        device->lit_planes.count = 0;
    }
    for (int i = 0; i < device->earlier_count; i++) {
        struct kms_earlier *earlier = &device->earlier[i];
        drmModeSetCrtc(device->fd, earlier->crtc.object.id, earlier->crtc.fb_id, earlier->crtc.x,
                       earlier->crtc.y, &earlier->connector_id, 1, &earlier->crtc.mode);
    }
}

/* The route that can go on using this CRTC as it is wired now, or NULL. */
static const struct kms_route *route_in_place(const struct kms_snapshot *found,
                                              const struct kms_plan *plan, uint32_t crtc_id) {
    const struct kms_route *route = NULL;
    for (int i = 0; i < found->connector_count; i++) {
        if (found->connectors[i].crtc_id != crtc_id)
            continue;
        route = kms_plan_route(plan, found->connectors[i].object.id);
        if (!route || route->crtc_id != crtc_id)
            return NULL;
    }
    return route;
}

static void add_crtc_off(struct kms_device *device, const struct kms_crtc *crtc) {
    set(device, &crtc->object, PROPERTY_ACTIVE, 0);
    set(device, &crtc->object, PROPERTY_MODE_ID, 0);
}

static bool clear_atomic(struct kms_device *device, const struct kms_plan *plan,
                         struct error *err) {
    const struct kms_snapshot *found = &device->found;
    for (int i = 0; i < found->crtc_count; i++)
        if (found->crtcs[i].has_mode && !route_in_place(found, plan, found->crtcs[i].object.id))
            add_crtc_off(device, &found->crtcs[i]);
    for (int i = 0; i < found->connector_count; i++) {
        const struct kms_connector *connector = &found->connectors[i];
        if (connector->crtc_id && !route_in_place(found, plan, connector->crtc_id))
            set(device, &connector->object, PROPERTY_CRTC_ID, 0);
    }
    for (int i = 0; i < found->plane_count; i++) {
        const struct kms_plane *plane = &found->planes[i];
        if (!plane->crtc_id)
            continue;
        const struct kms_route *route = route_in_place(found, plan, plane->crtc_id);
        if (!route || (route->plane_id != plane->object.id &&
                       !has_plane(&device->lit_planes, plane->object.id)))
            add_plane_off(device, plane);
    }
    return commit(device, DRM_MODE_ATOMIC_ALLOW_MODESET, 0, "cannot switch off unused outputs",
                  err);
}

static bool clear_legacy(struct kms_device *device, const struct kms_plan *plan,
                         struct error *err) {
    const struct kms_snapshot *found = &device->found;
    for (int i = 0; i < found->plane_count; i++)
        if (!found->planes[i].is_primary && found->planes[i].crtc_id)
            drmModeSetPlane(device->fd, found->planes[i].object.id, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                            0);
    bool ok = true;
    for (int i = 0; i < found->crtc_count; i++) {
        uint32_t id = found->crtcs[i].object.id;
        if (!found->crtcs[i].has_mode)
            continue;
        drmModeSetCursor(device->fd, id, 0, 0, 0); /* fails where there is no cursor */
        if (!route_in_place(found, plan, id))
            ok &= check(drmModeSetCrtc(device->fd, id, 0, 0, 0, NULL, 0, NULL),
                        "cannot switch off an unused output", err);
    }
    return ok;
}

bool kms_clear_for_plan(struct kms_device *device, const struct kms_plan *plan, struct error *err) {
    remember_earlier(device);
    return device->request ? clear_atomic(device, plan, err) : clear_legacy(device, plan, err);
}

/* ---- Our frames ---- */

/* A route is made from the graphics device's snapshot, so its objects are in there. */
static const struct kms_object *add_frame(struct kms_device *device, const struct kms_route *route,
                                          const struct kms_frame *frame) {
    const struct kms_object *plane = &kms_find_plane(&device->found, route->plane_id)->object;
    set(device, plane, PROPERTY_FB_ID, frame->fb_id);
    set(device, plane, PROPERTY_CRTC_ID, route->crtc_id);
    set(device, plane, PROPERTY_SRC_W, (uint64_t)frame->width_px << 16);
    set(device, plane, PROPERTY_SRC_H, (uint64_t)frame->height_px << 16);
    add_overlay_planes(device, route->crtc_id, frame->planes);
    return plane;
}

bool kms_modeset(struct kms_device *device, const struct kms_route *route,
                 const struct kms_frame *frame, struct error *err) {
    const char *what = "cannot set the mode";
    drmModeModeInfo mode = route->mode;
    if (!device->request)
        return check(drmModeSetCrtc(device->fd, route->crtc_id, frame->fb_id, 0, 0,
                                    &(uint32_t){route->connector_id}, 1, &mode),
                     what, err);

    uint32_t blob;
    if (!check(drmModeCreatePropertyBlob(device->fd, &mode, sizeof mode, &blob), what, err))
        return false;
    const struct kms_object *connector =
        &kms_find_connector(&device->found, route->connector_id)->object;
    const struct kms_object *crtc = &kms_find_crtc(&device->found, route->crtc_id)->object;
    set(device, connector, PROPERTY_CRTC_ID, route->crtc_id);
    set(device, connector, PROPERTY_LINK_STATUS, DRM_MODE_LINK_STATUS_GOOD);
    set(device, crtc, PROPERTY_MODE_ID, blob);
    set(device, crtc, PROPERTY_ACTIVE, 1);

    add_place(device, add_frame(device, route, frame),
              (struct screen_rect){0, 0, mode.hdisplay, mode.vdisplay});

    bool ok = commit(device, DRM_MODE_ATOMIC_ALLOW_MODESET, 0, what, err);
    if (ok)
        note_overlay_planes(device, route->crtc_id, NULL);
    drmModeDestroyPropertyBlob(device->fd, blob); /* the CRTC has its own reference */
    return ok;
}

bool kms_flip(struct kms_device *device, const struct kms_route *const *routes,
              const struct kms_frame *frames, int count, uint32_t serial, struct error *err) {
    const char *what = "cannot show the next frame";
    if (!device->request) {
        void *user_data = (void *)(uintptr_t)serial; /* NOLINT(performance-no-int-to-ptr) */
        return check(drmModePageFlip(device->fd, routes[0]->crtc_id, frames[0].fb_id,
                                     DRM_MODE_PAGE_FLIP_EVENT, user_data),
                     what, err);
    }
    for (int i = 0; i < count; i++)
        add_frame(device, routes[i], &frames[i]);
    bool ok =
        commit(device, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, serial, what, err);
    for (int i = 0; ok && i < count; i++)
        note_overlay_planes(device, routes[i]->crtc_id, frames[i].planes);
    return ok;
}

bool kms_can_show(struct kms_device *device, const struct kms_route *route,
                  const struct kms_frame *frame) {
    if (!device->request)
        return false;
    add_frame(device, route, frame);
    return commit(device, DRM_MODE_ATOMIC_TEST_ONLY, 0, "", &(struct error){0});
}

bool kms_can_scale(struct kms_device *device, const struct kms_route *route,
                   const struct kms_frame *frame) {
    return kms_can_show(device, route,
                        &(struct kms_frame){frame->fb_id, route->mode.hdisplay / 2U,
                                            route->mode.vdisplay / 2U, NULL});
}

bool kms_switch_off(struct kms_device *device, const struct kms_route *route, struct error *err) {
    const char *what = "cannot switch the output off";
    if (!device->request)
        return check(drmModeSetCrtc(device->fd, route->crtc_id, 0, 0, 0, NULL, 0, NULL), what, err);
    set(device, &kms_find_connector(&device->found, route->connector_id)->object, PROPERTY_CRTC_ID,
        0);
    add_crtc_off(device, kms_find_crtc(&device->found, route->crtc_id));
    add_plane_off(device, kms_find_plane(&device->found, route->plane_id));
    add_overlay_planes(device, route->crtc_id, NULL);
    return commit(device, DRM_MODE_ATOMIC_ALLOW_MODESET, 0, what, err);
}
