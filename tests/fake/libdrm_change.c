/* The libdrm calls that change something. */
#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "kernel.h"
#include "properties.h"

struct _drmModeAtomicReq { /* NOLINT(bugprone-reserved-identifier): libdrm's name */
    struct {
        uint32_t object, property;
        uint64_t value;
    } items[128];
    int count;
};

static drmModeModeInfo mode_blob;

static int result(int code) {
    errno = code;
    return -code;
}

int drmSetClientCap(int fd, uint64_t capability, uint64_t value) {
    if (!kernel_device(fd) ||
        (capability == DRM_CLIENT_CAP_ATOMIC && !kernel_device(fd)->is_atomic))
        return result(EOPNOTSUPP);
    kernel_file(fd)->has_planes = true;
    kernel_file(fd)->is_atomic |= capability == DRM_CLIENT_CAP_ATOMIC && value;
    return 0;
}

int drmDropMaster(int fd) {
    if (!drmIsMaster(fd) || !kernel_file(fd)->may_set_master)
        return result(EACCES);
    kernel_device(fd)->master = 0;
    return 0;
}

int drmSetMaster(int fd) {
    struct fake_device *device = kernel_device(fd);
    if (!device || !kernel_file(fd)->may_set_master || device->master || device->has_other_master)
        return result(EBUSY);
    device->master = fd;
    return 0;
}

int drmModeAddFB2WithModifiers(int fd, uint32_t width, uint32_t height, uint32_t format,
                               const uint32_t handles[4], const uint32_t pitches[4],
                               const uint32_t offsets[4], const uint64_t modifiers[4], uint32_t *id,
                               uint32_t flags) {
    struct fake_device *device = kernel_device(fd);
    if (!device)
        return result(ENODEV);
    bool is_explicit = flags & DRM_MODE_FB_MODIFIERS;
    if (offsets[0] || !pitches[0] || modifiers[1] ||
        (is_explicit && (!device->takes_modifiers || modifiers[0] == DRM_FORMAT_MOD_INVALID)))
        return result(EINVAL);
    uint64_t modifier = is_explicit ? modifiers[0] : DRM_FORMAT_MOD_INVALID;
    struct fake_fb fb = {0,      handles[0], width, height,
                         format, modifier,   fd,    .bytes = device->last_mapping};
    memcpy(fb.pitches, pitches, sizeof fb.pitches);
    memcpy(fb.offsets, offsets, sizeof fb.offsets);
    return result(kernel_add_fb(device, fb, id));
}

int drmModeRmFB(int fd, uint32_t id) {
    struct fake_device *device = kernel_device(fd);
    if (!device)
        return result(ENODEV);
    struct fake_fb *fb = kernel_find_fb(device, id);
    if (!fb || fb->owner != fd)
        abort(); /* removed twice */
    kernel_remove_fb(device, fb);
    return 0;
}

/* The fake GPU's dma-buf is a negative number, which nobody will close: minus the handle. */
int drmPrimeFDToHandle(int fd, int prime_fd, uint32_t *handle) {
    struct fake_device *device = kernel_device(fd);
    if (!device || device->refuses_imports)
        return result(device ? EINVAL : ENODEV);
    *handle = (uint32_t)-prime_fd;
    device->own_handles++;
    return 0;
}

#define CLOSEFB_NUMBER 0xd0

static int close_fb(struct fake_device *device, int fd, const uint32_t *id) {
    struct fake_fb *fb = kernel_find_fb(device, *id);
    if (!fb || fb->owner != fd)
        return ENOENT;
    fb->owner = 0;
    return 0;
}

int drmIoctl(int fd, unsigned long request, void *argument) {
    struct fake_device *device = kernel_device(fd);
    if (!device || (request == DRM_IOCTL_GEM_CLOSE && device->own_handles == 0))
        return result(EINVAL);
    if (_IOC_NR(request) == CLOSEFB_NUMBER)
        return result(device->can_close_fbs ? close_fb(device, fd, argument) : EINVAL);
    if (request == DRM_IOCTL_MODE_CREATE_DUMB) {
        struct drm_mode_create_dumb *dumb = argument;
        if (device->refuses_dumb_buffers)
            return result(ENOMEM);
        dumb->handle = 1;
        dumb->pitch = dumb->width * dumb->bpp / 8 + 64;
        dumb->size = (uint64_t)dumb->pitch * dumb->height;
    }
    device->own_handles +=
        (request == DRM_IOCTL_MODE_CREATE_DUMB) - (request == DRM_IOCTL_GEM_CLOSE);
    return 0;
}

int drmModeCreatePropertyBlob(int fd, const void *data, size_t size, uint32_t *id) {
    if (!kernel_device(fd) || size != sizeof mode_blob)
        return result(ENODEV);
    mode_blob = *(const drmModeModeInfo *)data;
    *id = (uint32_t)++kernel_device(fd)->blob_count;
    return 0;
}

int drmModeDestroyPropertyBlob(int fd, uint32_t) {
    kernel_device(fd)->blob_count--;
    return 0;
}

drmModeAtomicReqPtr drmModeAtomicAlloc(void) {
    return alloc_zeroed(1, sizeof(drmModeAtomicReq));
}

void drmModeAtomicFree(drmModeAtomicReqPtr request) {
    free(request);
}

int drmModeAtomicGetCursor(drmModeAtomicReq *const request) {
    return request->count;
}

void drmModeAtomicSetCursor(drmModeAtomicReqPtr request, int cursor) {
    request->count = cursor;
}

int drmModeAtomicAddProperty(drmModeAtomicReqPtr request, uint32_t object, uint32_t property,
                             uint64_t value) {
    request->items[request->count].object = object;
    request->items[request->count].property = property;
    request->items[request->count].value = value;
    return ++request->count;
}

static void set_plane(struct fake_plane *plane, uint32_t property, uint64_t value) {
    uint64_t *fields[P_COUNT] = {[P_FB_ID] = &plane->fb,
                                 [P_CRTC_ID] = &plane->crtc,
                                 [P_SRC_W] = &plane->src_w,
                                 [P_SRC_H] = &plane->src_h,
                                 [P_CRTC_W] = &plane->crtc_w,
                                 [P_CRTC_H] = &plane->crtc_h,
                                 [P_ROTATION] = &plane->rotation,
                                 [P_CRTC_X] = &plane->crtc_x,
                                 [P_CRTC_Y] = &plane->crtc_y,
                                 [P_COLOR_ENCODING] = &plane->color_encoding,
                                 [P_COLOR_RANGE] = &plane->color_range};
    if (fields[property])
        *fields[property] = value;
}

static void retrain_link(struct fake_device *device, int connector) {
    if (device->connectors[connector].link_is_bad)
        device->scanout[fake_crtc_of(device, connector)].modesets++;
    device->connectors[connector].link_is_bad = false;
}

int drmModeAtomicCommit(int fd, drmModeAtomicReq *const request, uint32_t flags, void *user_data) {
    struct fake_device *device = kernel_device(fd);
    if (!device || !kernel_file(fd)->is_atomic)
        return result(device ? EINVAL : ENODEV);
    struct fake_state next = device->state;
    int retrained = -1;
    unsigned flips = 0;
    for (int i = 0; i < request->count; i++) {
        uint32_t object = request->items[i].object, property = request->items[i].property;
        uint64_t value = request->items[i].value;
        if (object >= FIRST_PLANE) {
            set_plane(&next.planes[object - FIRST_PLANE], property, value);
            flips |= flags & DRM_MODE_PAGE_FLIP_EVENT ? 1U << (object - FIRST_PLANE) : 0;
        } else if (property == P_MODE_ID) {
            next.has_mode[object - FIRST_CRTC] = value;
            next.mode[object - FIRST_CRTC] = mode_blob;
        } else if (property == P_ACTIVE) {
            next.active[object - FIRST_CRTC] = value;
        } else if (property == P_CRTC_ID) {
            next.connector_crtc[object - FIRST_CONNECTOR] = (uint32_t)value;
        } else if (property == P_LINK_STATUS && value == DRM_MODE_LINK_STATUS_GOOD) {
            retrained = (int)object - FIRST_CONNECTOR;
        }
    }
    int code = kernel_commit(fd, &next, flags, flips, user_data);
    if (code == 0 && retrained >= 0)
        retrain_link(device, retrained);
    return result(code);
}

int drmModeSetCrtc(int fd, uint32_t id, uint32_t fb, uint32_t x, uint32_t y, uint32_t *connectors,
                   int count, drmModeModeInfoPtr mode) {
    struct fake_device *device = kernel_device(fd);
    if (!device || x || y)
        return result(device ? EINVAL : ENODEV);
    struct fake_state next = device->state;
    uint32_t crtc = id - FIRST_CRTC;
    for (int i = 0; i < FAKE_PIPES; i++)
        next.connector_crtc[i] = next.connector_crtc[i] == id ? 0 : next.connector_crtc[i];
    next.active[crtc] = next.has_mode[crtc] = mode;
    next.planes[crtc] = next.planes[FAKE_PIPES + crtc] = (struct fake_plane){0};
    if (mode && count == 1) {
        uint64_t w = mode->hdisplay, h = mode->vdisplay;
        next.connector_crtc[connectors[0] - FIRST_CONNECTOR] = id;
        next.mode[crtc] = *mode;
        next.planes[crtc] =
            (struct fake_plane){fb, id, w << 16, h << 16, w, h, .rotation = DRM_MODE_ROTATE_0};
        next.planes[FAKE_PIPES + crtc] = device->state.planes[FAKE_PIPES + crtc];
    }
    int code = kernel_commit(fd, &next, DRM_MODE_ATOMIC_ALLOW_MODESET, 0, NULL);
    if (code == 0 && mode)
        retrain_link(device, (int)connectors[0] - FIRST_CONNECTOR);
    return result(code);
}

int drmModePageFlip(int fd, uint32_t id, uint32_t fb, uint32_t flags, void *user_data) {
    struct fake_device *device = kernel_device(fd);
    if (!device)
        return result(ENODEV);
    struct fake_state next = device->state;
    const struct fake_fb *old = kernel_find_fb(device, next.planes[id - FIRST_CRTC].fb);
    if (!old || old->format != kernel_find_fb(device, fb)->format)
        return result(old ? EINVAL : EBUSY);
    next.planes[id - FIRST_CRTC].fb = fb;
    return result(kernel_commit(fd, &next, flags, 1U << (id - FIRST_CRTC), user_data));
}

int drmModeSetPlane(int fd, uint32_t id, uint32_t crtc, uint32_t fb, uint32_t flags, int32_t x,
                    int32_t y, uint32_t w, uint32_t h, uint32_t src_x, uint32_t src_y,
                    uint32_t src_w, uint32_t src_h) {
    if (crtc || fb || flags || x || y || w || h || src_x || src_y || src_w || src_h)
        abort(); /* only switching off is modelled */
    if (!drmIsMaster(fd))
        return result(EACCES);
    kernel_device(fd)->state.planes[id - FIRST_PLANE] = (struct fake_plane){0};
    return 0;
}

int drmModeSetCursor(int fd, uint32_t crtc, uint32_t handle, uint32_t width, uint32_t height) {
    return drmModeSetPlane(fd, FIRST_PLANE + FAKE_PIPES + crtc - FIRST_CRTC, 0, handle, 0, 0, 0,
                           width, height, 0, 0, 0, 0);
}

int drmHandleEvent(int fd, drmEventContextPtr events) {
    struct fake_device *device = kernel_device(fd);
    for (int crtc = 0; device && crtc < device->crtc_count; crtc++) {
        struct fake_scanout *scanout = &device->scanout[crtc];
        if (!scanout->is_pending || scanout->due_ns > fake_now_ns)
            continue;
        scanout->is_pending = false;
        scanout->handle = scanout->pending_handle;
        int64_t sequence =
            device->is_unpaced ? 0 : scanout->due_ns / kernel_period_ns(device, crtc);
        if (!scanout->drops_event)
            events->page_flip_handler2(fd, (unsigned)sequence,
                                       (unsigned)(scanout->due_ns / NS_PER_S),
                                       (unsigned)(scanout->due_ns % NS_PER_S / NS_PER_US),
                                       (unsigned)(FIRST_CRTC + crtc), scanout->user_data);
    }
    return 0;
}
