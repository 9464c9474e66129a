/* An open graphics device (a /dev/dri/card* node) that can drive displays. */
#pragma once

#include "kms/node.h"
#include "kms/overlay_planes.h"

/* A picture that was on screen before ours, usually the console's. */
struct kms_earlier {
    struct kms_crtc crtc;
    uint32_t connector_id;
};

struct kms_device {
    int fd;
    char path[PATH_MAX];
    struct kms_snapshot found; /* at the last probe */

    /* For this module only. */
    struct kms_earlier
        /* What kms_restore() puts back. An inherited device has nothing to put back. */
        earlier[KMS_ROUTES_MAX];
    int earlier_count;
    drmModeAtomicReq *request; /* reused for every commit; NULL on the legacy API */
    uint32_t *inherited_fbs;
    int inherited_fb_count;
    bool has_committed;
    struct kms_overlay_planes lit_planes; /* only one CRTC at a time has overlay planes of ours */
    uint32_t lit_planes_crtc_id;
};

/* Opens and probes a device. Opening makes us its DRM master if it has no master yet. err->code is
 * EOPNOTSUPP for a device that cannot drive a display. */
struct kms_device *kms_device_open(const char *path, enum kms_api_config api, struct error *err);

/* Takes over fd from a kmspin that has died, with its last frame still on screen. Closes fd on
 * failure. Call it before a GPU is created on the graphics device. */
struct kms_device *kms_device_inherit(int fd, enum kms_api_config api, struct error *err);

/* Frees the framebuffers that the dead process left. Call it once every display shows a framebuffer
 * of ours. */
void kms_device_drop_inherited(struct kms_device *device);

void kms_device_close(struct kms_device *device);

/* On failure device->found stays as it was. */
bool kms_device_probe(struct kms_device *device, struct error *err);

bool kms_device_is_master(const struct kms_device *device);

/* These give up and take back the role of DRM master. Without privilege, they work only in the
 * process that opened the device. */
bool kms_device_yield(struct kms_device *device);
bool kms_device_reclaim(struct kms_device *device);

struct kms_flip {
    uint32_t serial;  /* as given to kms_flip() */
    uint32_t crtc_id; /* 0 from a kernel before 4.12 */
    uint32_t sequence;
    int64_t time_ns;
};

/* Reads the events that are waiting, and never blocks. */
typedef void kms_flip_fn(void *context, const struct kms_flip *flip);
void kms_device_read_flips(struct kms_device *device, kms_flip_fn *on_flip, void *context);
