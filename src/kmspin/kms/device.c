#include "kms/device.h"

#include <errno.h>
#include <stdlib.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "base/file.h"

/* The kernel hands out the lowest free GEM handle, so after this many unused numbers in a row there
 * are no more handles. */
#define HANDLE_GAP_MAX 256

static struct kms_device *create(int fd, const char *path, enum kms_api_config api,
                                 struct error *err) {
    struct kms_device *device = alloc_zeroed(1, sizeof *device);
    device->fd = fd;
    text_format(device->path, sizeof device->path, "%s", path);
    drmSetClientCap(fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
    if (api != KMS_API_LEGACY && drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0)
        device->request = drmModeAtomicAlloc();
    if (kms_device_probe(device, err))
        return device;
    kms_device_close(device);
    return NULL;
}

struct kms_device *kms_device_open(const char *path, enum kms_api_config api, struct error *err) {
    int fd = kms_node_open(path);
    if (fd >= 0)
        return create(fd, path, api, err);
    error_system(err, errno, "cannot open %s", path);
    if (err->code == EACCES) {
        char why[128];
        file_explain_denied(path, "video", why, sizeof why);
        text_append(err->text, sizeof err->text, "; %s", why);
    }
    return NULL;
}

static void close_all_handles(int fd) {
    for (uint32_t handle = 1, gap = 0; gap < HANDLE_GAP_MAX; handle++) {
        bool closed = drmIoctl(fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){handle, 0}) == 0;
        gap = closed ? 0 : gap + 1;
    }
}

static void ignore_flip(void *, const struct kms_flip *) {
}

struct kms_device *kms_device_inherit(int fd, enum kms_api_config api, struct error *err) {
    char paths[KMS_DEVICES_MAX][KMS_PATH_SIZE];
    const char *path = "the inherited graphics device";
    for (int i = kms_node_list(paths) - 1; i >= 0; i--)
        if (kms_node_is(fd, paths[i]))
            path = paths[i];
    struct kms_device *device = create(fd, path, api, err);
    if (!device)
        return NULL;
    device->has_committed = true;

    /* A framebuffer has its own reference to its buffer, so the picture outlives the handle. */
    close_all_handles(fd);
    kms_device_read_flips(device, ignore_flip, NULL);
    drmModeRes *resources = drmModeGetResources(fd);
    device->inherited_fb_count = resources ? resources->count_fbs : 0;
    device->inherited_fbs = alloc_zeroed((size_t)device->inherited_fb_count, sizeof(uint32_t));
    for (int i = 0; resources && i < device->inherited_fb_count; i++)
        device->inherited_fbs[i] = resources->fbs[i];
    drmModeFreeResources(resources);
    return device;
}

void kms_device_drop_inherited(struct kms_device *device) {
    while (device->inherited_fb_count > 0)
        drmModeRmFB(device->fd, device->inherited_fbs[--device->inherited_fb_count]);
}

void kms_device_close(struct kms_device *device) {
    if (!device)
        return;
    kms_snapshot_clear(&device->found);
    drmModeAtomicFree(device->request);
    free(device->inherited_fbs);
    kms_node_close(device->fd);
    free(device);
}

bool kms_device_probe(struct kms_device *device, struct error *err) {
    struct kms_snapshot fresh;
    if (!kms_probe(device->fd, device->request != NULL, &fresh, err))
        return error_prefix(err, "%s", device->path);
    kms_snapshot_clear(&device->found);
    device->found = fresh;
    return true;
}

bool kms_device_is_master(const struct kms_device *device) {
    return drmIsMaster(device->fd);
}

bool kms_device_yield(struct kms_device *device) {
    return drmDropMaster(device->fd) == 0;
}

bool kms_device_reclaim(struct kms_device *device) {
    return drmSetMaster(device->fd) == 0;
}

/* The only context that libdrm passes to a flip handler is the commit's user data, so the callback
 * is kept here. The user data is a serial number and not a pointer, because an event can outlive
 * the output, or the process, that asked for it. */
static struct {
    kms_flip_fn *on_flip;
    void *context;
} reading;

static void handle_flip(int, unsigned sequence, unsigned seconds, unsigned microseconds,
                        unsigned crtc_id, void *user_data) {
    struct kms_flip flip = {(uint32_t)(uintptr_t)user_data, crtc_id, sequence,
                            seconds * NS_PER_S + microseconds * NS_PER_US};
    reading.on_flip(reading.context, &flip);
}

void kms_device_read_flips(struct kms_device *device, kms_flip_fn *on_flip, void *context) {
    reading.on_flip = on_flip;
    reading.context = context;
    drmHandleEvent(device->fd, &(drmEventContext){.version = 3, .page_flip_handler2 = handle_flip});
    reading.context = NULL;
}
