/* The rules of KMS, the device nodes and the clock. */
#include "kernel.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/clock.h"
#include "kms/node.h"

#define CEC_FD 999
#define FIRST_FD 1000
/* A commit must take effect at least this long before a vblank, or it misses that vblank. */
#define LATCH_NS (NS_PER_MS / 2)

struct fake_device fake_devices[FAKE_DEVICES];
int64_t fake_now_ns;
static struct fake_file files[32];

void fake_reset(void) {
    memset(fake_devices, 0, sizeof fake_devices);
    memset(files, 0, sizeof files);
    fake_cec = (struct fake_cec){0};
    fake_gpu = (struct fake_gpu){0};
    fake_now_ns = 100 * NS_PER_S;
}

int64_t clock_now_ns(void) {
    return fake_now_ns;
}

int kms_node_list(char paths[KMS_DEVICES_MAX][KMS_PATH_SIZE]) {
    int count = 0;
    for (int i = 0; i < FAKE_DEVICES; i++)
        if (fake_devices[i].driver)
            text_format(paths[count++], KMS_PATH_SIZE, "/dev/dri/card%d", i);
    return count;
}

static struct fake_device *device_at(const char *path) {
    int slot = path[strlen(path) - 1] - '0';
    return slot >= 0 && slot < FAKE_DEVICES && fake_devices[slot].driver ? &fake_devices[slot]
                                                                         : NULL;
}

int kms_node_open(const char *path) {
    if (strstr(path, "/cec")) {
        errno =
            fake_cec.is_present && strcmp(path, "/dev/cec0") == 0 ? fake_cec.open_errno : ENOENT;
        fake_cec.open_count += !errno;
        return errno ? -1 : CEC_FD;
    }
    struct fake_device *device = device_at(path);
    errno = device ? device->open_errno : ENOENT;
    for (int i = 0; device && !device->open_errno && i < COUNT_OF(files); i++) {
        if (files[i].device)
            continue;
        files[i] = (struct fake_file){.device = device, .generation = device->generation};
        device->open_count++;
        if (!device->master && !device->has_other_master) {
            device->master = FIRST_FD + i;
            files[i].may_set_master = true;
        }
        return FIRST_FD + i;
    }
    return -1;
}

void kms_node_close(int fd) {
    if (fd == CEC_FD) {
        fake_cec.open_count--;
        kernel_forget_cec_result();
        return;
    }
    struct fake_device *device = kernel_device(fd);
    for (int i = 0; device && i < FAKE_FBS; i++)
        if (device->fbs[i].owner == fd)
            kernel_remove_fb(device, &device->fbs[i]);
    for (int i = 0; device && device->master == fd && i < FAKE_PIPES; i++)
        device->scanout[i].is_pending = false;
    if (device) {
        device->open_count--;
        device->master = device->master == fd ? 0 : device->master;
    }
    kernel_file(fd)->device = NULL;
}

void *kms_node_map(int fd, uint64_t, size_t size) {
    struct fake_device *device = kernel_device(fd);
    if (!device)
        return NULL;
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    device->last_mapping = bytes;
    return bytes;
}

bool kms_node_is(int fd, const char *path) {
    return kernel_device(fd) && kernel_device(fd) == device_at(path);
}

struct fake_file *kernel_file(int fd) {
    if (fd < FIRST_FD || !files[fd - FIRST_FD].device)
        abort(); /* a closed descriptor */
    return &files[fd - FIRST_FD];
}

struct fake_device *kernel_device(int fd) {
    struct fake_file *file = kernel_file(fd);
    if (file->generation == file->device->generation)
        return file->device;
    errno = ENODEV;
    return NULL;
}

void fake_hand_over(int fd) {
    kernel_file(fd)->may_set_master = false;
}

void fake_remove_device(struct fake_device *device) {
    *device = (struct fake_device){.generation = device->generation + 1};
}

struct fake_fb *kernel_find_fb(const struct fake_device *device, uint64_t id) {
    for (int i = 0; id && i < FAKE_FBS; i++)
        if (device->fbs[i].id == id)
            return (struct fake_fb *)&device->fbs[i];
    return NULL;
}

int kernel_add_fb(struct fake_device *device, struct fake_fb fb, uint32_t *id) {
    static uint32_t last_id = 1000;
    if (device->only_format && fb.format != device->only_format && fb.owner)
        return EINVAL;
    for (int i = 0; i < FAKE_FBS; i++) {
        if (!device->fbs[i].id) {
            device->fbs[i] = fb;
            device->fbs[i].id = *id = ++last_id;
            return 0;
        }
    }
    abort(); /* a leak */
}

static void switch_off(struct fake_device *device, int crtc) {
    device->state.active[crtc] = device->state.has_mode[crtc] = false;
    device->state.planes[crtc] = device->state.planes[FAKE_PIPES + crtc] = (struct fake_plane){0};
    device->scanout[crtc].handle = device->scanout[crtc].pending_handle = 0;
    for (int i = 0; i < FAKE_PIPES; i++)
        if (device->state.connector_crtc[i] == (uint32_t)(FIRST_CRTC + crtc))
            device->state.connector_crtc[i] = 0;
}

void kernel_remove_fb(struct fake_device *device, struct fake_fb *fb) {
    for (int crtc = 0; crtc < FAKE_PIPES; crtc++)
        if (device->state.planes[crtc].fb == fb->id)
            switch_off(device, crtc);
    for (int i = FAKE_FIRST_OVERLAY; i < FAKE_PLANES; i++) {
        if (device->state.planes[i].fb == fb->id) {
            device->state.planes[i] = (struct fake_plane){0};
            device->overlays_lost++;
        }
    }
    *fb = (struct fake_fb){0};
}

void fake_show_console(struct fake_device *device, int connector, int crtc) {
    const drmModeModeInfo *mode = &device->connectors[connector].modes[0];
    uint32_t id, w = mode->hdisplay, h = mode->vdisplay;
    kernel_add_fb(device, (struct fake_fb){.width = w, .height = h}, &id);
    device->state.connector_crtc[connector] = FIRST_CRTC + crtc;
    device->state.active[crtc] = device->state.has_mode[crtc] = true;
    device->state.mode[crtc] = *mode;
    device->state.planes[crtc] = (struct fake_plane){
        id, FIRST_CRTC + crtc, w << 16, h << 16, w, h, .rotation = DRM_MODE_ROTATE_0};
}

static int check_primary(const struct fake_device *device, const struct fake_state *next,
                         int crtc) {
    const struct fake_plane *plane = &next->planes[crtc];
    const struct fake_fb *fb = kernel_find_fb(device, plane->fb);
    if (!next->has_mode[crtc])
        return plane->fb || plane->crtc || next->active[crtc] ? EINVAL : 0;
    if (!fb)
        return ENOENT;
    bool scales = plane->src_w >> 16 != plane->crtc_w || plane->src_h >> 16 != plane->crtc_h;
    if (plane->crtc != (uint64_t)FIRST_CRTC + crtc || (scales && !device->can_scale) ||
        plane->crtc_w != next->mode[crtc].hdisplay || plane->crtc_h != next->mode[crtc].vdisplay ||
        (device->refuses_modifiers && fb->modifier != DRM_FORMAT_MOD_INVALID && fb->owner))
        return EINVAL;
    if (plane->src_w >> 16 > fb->width || plane->src_h >> 16 > fb->height)
        return ENOSPC;
    bool too_large = device->max_scanout_pixels && fb->owner &&
                     fb->width * fb->height > (uint32_t)device->max_scanout_pixels;
    bool too_fast = device->max_bandwidth_pixels && fb->owner &&
                    plane->crtc_w * plane->crtc_h > (uint64_t)device->max_bandwidth_pixels;
    return too_large ? ENOMEM : too_fast ? ENOSPC : 0;
}

static int check_crtc(const struct fake_device *device, const struct fake_state *next, int crtc,
                      bool *modeset) {
    const struct fake_state *now = &device->state;
    uint32_t id = FIRST_CRTC + crtc;
    *modeset = now->active[crtc] != next->active[crtc] ||
               (next->has_mode[crtc] &&
                memcmp(&now->mode[crtc], &next->mode[crtc], offsetof(drmModeModeInfo, type)) != 0);
    int connectors = 0;
    for (int i = 0; i < device->connector_count; i++) {
        bool wired = next->connector_crtc[i] == id;
        if (wired && !(device->connectors[i].possible_crtcs >> crtc & 1))
            return EINVAL;
        connectors += wired;
        *modeset |= wired != (now->connector_crtc[i] == id);
    }
    if (connectors != next->has_mode[crtc] ||
        (next->planes[FAKE_PIPES + crtc].fb && !next->has_mode[crtc]))
        return EINVAL;
    return check_primary(device, next, crtc);
}

static int check_overlays(const struct fake_device *device, const struct fake_state *next,
                          uint32_t flags) {
    int lit = 0;
    for (int i = FAKE_FIRST_OVERLAY; i < FAKE_PLANES; i++) {
        const struct fake_plane *plane = &next->planes[i];
        const struct fake_fb *fb = kernel_find_fb(device, plane->fb);
        if (!plane->fb && !plane->crtc)
            continue;
        bool scales = plane->src_w >> 16 != plane->crtc_w || plane->src_h >> 16 != plane->crtc_h;
        if (!fb || !plane->crtc || !next->has_mode[plane->crtc - FIRST_CRTC] ||
            (fb->format != device->yuv_format && fb->format != DRM_FORMAT_ARGB8888) ||
            plane->src_w >> 16 > fb->width || plane->src_h >> 16 > fb->height ||
            (scales && !device->can_scale))
            return EINVAL;
        lit++;
    }
    bool is_refused = device->refuses_overlay_flips && !(flags & DRM_MODE_ATOMIC_TEST_ONLY);
    return (lit && is_refused) || (device->max_lit_overlays && lit > device->max_lit_overlays)
               ? ENOSPC
               : 0;
}

int64_t kernel_period_ns(const struct fake_device *device, int crtc) {
    const drmModeModeInfo *mode = &device->state.mode[crtc];
    return mode->clock ? NS_PER_MS * mode->htotal * mode->vtotal / mode->clock : NS_PER_S / 60;
}

static void start_flip(struct fake_device *device, int crtc, uint32_t handle, int64_t start_ns,
                       void *user_data) {
    struct fake_scanout *scanout = &device->scanout[crtc];
    int64_t period_ns = kernel_period_ns(device, crtc);
    scanout->is_pending = true;
    scanout->pending_handle = handle;
    scanout->user_data = user_data;
    int64_t vblank = (start_ns + LATCH_NS - scanout->phase_ns) / period_ns + 1;
    scanout->due_ns = device->is_unpaced ? start_ns : vblank * period_ns + scanout->phase_ns;
    device->last_commit_done_ns = MAX_OF(device->last_commit_done_ns, scanout->due_ns);
    if (scanout->last_flip_ns)
        scanout->longest_gap_ns =
            MAX_OF(scanout->longest_gap_ns, scanout->due_ns - scanout->last_flip_ns);
    scanout->last_flip_ns = scanout->due_ns;
    scanout->drops_event = device->lost_events > 0;
    device->lost_events -= scanout->drops_event;
    scanout->flips++;
}

int kernel_commit(int fd, const struct fake_state *next, uint32_t flags, unsigned flips,
                  void *user_data) {
    struct fake_device *device = kernel_device(fd);
    if (!device || device->master != fd)
        return device ? EACCES : ENODEV;
    bool modeset[FAKE_PIPES] = {0};
    for (int crtc = 0; crtc < device->crtc_count; crtc++) {
        int code = check_crtc(device, next, crtc, &modeset[crtc]);
        if (code || (modeset[crtc] && !(flags & DRM_MODE_ATOMIC_ALLOW_MODESET)))
            return code ? code : EINVAL;
    }
    int refusal = check_overlays(device, next, flags);
    if (refusal || flags & DRM_MODE_ATOMIC_TEST_ONLY)
        return refusal;
    int64_t start_ns =
        device->serialises_commits ? MAX_OF(fake_now_ns, device->last_commit_done_ns) : fake_now_ns;
    for (int crtc = 0; crtc < device->crtc_count; crtc++) {
        if (!(flips >> crtc & 1))
            continue;
        if (!next->active[crtc])
            return EINVAL;
        if (device->is_wedged || device->scanout[crtc].is_pending)
            return EBUSY;
        int64_t ready_ns = fake_gpu_ready_ns(kernel_find_fb(device, next->planes[crtc].fb)->handle);
        start_ns = MAX_OF(start_ns, ready_ns);
    }
    if (device->busy_commits > 0 && device->busy_commits--)
        return EBUSY;

    device->commits++;
    for (int crtc = 0; crtc < device->crtc_count; crtc++) {
        struct fake_scanout *scanout = &device->scanout[crtc];
        const struct fake_fb *fb = kernel_find_fb(device, next->planes[crtc].fb);
        if (flips >> crtc & 1) {
            start_flip(device, crtc, fb->handle, start_ns, user_data);
        } else if (next->planes[crtc].fb != device->state.planes[crtc].fb) {
            /* A blocking commit waits out a pending flip, whose event can still be read. */
            scanout->handle = scanout->pending_handle = fb ? fb->handle : 0;
            scanout->due_ns = fake_now_ns;
        }
        scanout->modesets += modeset[crtc];
        device->is_wedged &= !modeset[crtc];
    }
    device->state = *next;
    return 0;
}

int64_t fake_next_event_ns(void) {
    int64_t next_ns = NEVER_NS;
    for (struct fake_device *device = fake_devices; device < fake_devices + FAKE_DEVICES; device++)
        for (int crtc = 0; crtc < device->crtc_count; crtc++)
            if (device->scanout[crtc].is_pending)
                next_ns = MIN_OF(next_ns, device->scanout[crtc].due_ns);
    return next_ns;
}

int fake_crtc_of(const struct fake_device *device, int connector) {
    int crtc = (int)device->state.connector_crtc[connector] - FIRST_CRTC;
    return crtc >= 0 && device->state.active[crtc] ? crtc : -1;
}

const struct fake_fb *fake_fb_on(const struct fake_device *device, int connector) {
    int crtc = fake_crtc_of(device, connector);
    return crtc < 0 ? NULL : kernel_find_fb(device, device->state.planes[crtc].fb);
}

int fake_count_fbs(const struct fake_device *device) {
    int count = 0;
    for (int i = 0; i < FAKE_FBS; i++)
        count += device->fbs[i].owner != 0;
    return count;
}

bool fake_handle_is_read(uint32_t handle) {
    for (struct fake_device *device = fake_devices; device < fake_devices + FAKE_DEVICES; device++)
        for (int crtc = 0; crtc < device->crtc_count; crtc++)
            if (device->scanout[crtc].handle == handle ||
                (device->scanout[crtc].is_pending &&
                 device->scanout[crtc].pending_handle == handle))
                return true;
    return false;
}
