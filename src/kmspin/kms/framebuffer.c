#include "kms/framebuffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <sys/mman.h>
#include <xf86drm.h>

uint32_t kms_fb_add(struct kms_device *device, const struct scanout_buffer *buffer,
                    struct error *err) {
    bool is_explicit = buffer->modifier != DRM_FORMAT_MOD_INVALID;
    uint64_t modifiers[BUFFER_PLANES_MAX] = {0};
    for (int i = 0; is_explicit && i < buffer->plane_count; i++)
        modifiers[i] = buffer->modifier;
    uint32_t id = 0;
    if (drmModeAddFB2WithModifiers(device->fd, buffer->width_px, buffer->height_px, buffer->format,
                                   buffer->handles, buffer->pitches, buffer->offsets, modifiers,
                                   &id, is_explicit ? DRM_MODE_FB_MODIFIERS : 0) == 0)
        return id;
    error_system(err, errno, "the graphics device refuses a %ux%u buffer", buffer->width_px,
                 buffer->height_px);
    return 0;
}

uint32_t kms_fb_import(struct kms_device *device, const struct scanout_buffer *buffer,
                       int dma_buf_fd, struct error *err) {
    struct scanout_buffer local = *buffer;
    if (drmPrimeFDToHandle(device->fd, dma_buf_fd, &local.handles[0]) != 0) {
        error_system(err, errno, "the graphics device cannot show the GPU's buffers");
        return 0;
    }
    uint32_t id = kms_fb_add(device, &local, err);
    drmIoctl(device->fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){local.handles[0], 0});
    return id;
}

uint32_t kms_fb_create_filled(struct kms_device *device, uint32_t width_px, uint32_t height_px,
                              screen_fill_fn *fill, const void *context, struct error *err) {
    struct drm_mode_create_dumb dumb = {.width = width_px, .height = height_px, .bpp = 32};
    if (drmIoctl(device->fd, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) != 0)
        return error_system(err, errno, "the graphics device cannot allocate a dumb buffer");
    struct drm_mode_map_dumb place = {.handle = dumb.handle};
    uint8_t *screen = drmIoctl(device->fd, DRM_IOCTL_MODE_MAP_DUMB, &place) == 0
                          ? kms_node_map(device->fd, place.offset, (size_t)dumb.size)
                          : NULL;
    uint32_t id = 0;
    if (screen) {
        fill(context, screen, dumb.pitch);
        munmap(screen, (size_t)dumb.size);
        id = kms_fb_add(device,
                        &(struct scanout_buffer){.width_px = width_px,
                                                 .height_px = height_px,
                                                 .format = DRM_FORMAT_XRGB8888,
                                                 .modifier = DRM_FORMAT_MOD_INVALID,
                                                 .plane_count = 1,
                                                 .handles = {dumb.handle},
                                                 .pitches = {dumb.pitch}},
                        err);
    } else {
        error_system(err, errno, "cannot map a dumb buffer");
    }
    /* The framebuffer keeps the buffer alive, and frees it in the end. */
    drmIoctl(device->fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){dumb.handle, 0});
    return id;
}

void kms_fb_remove(struct kms_device *device, uint32_t *fb_id) {
    if (*fb_id)
        drmModeRmFB(device->fd, *fb_id);
    *fb_id = 0;
}

/* Linux 6.8's DRM_IOCTL_MODE_CLOSEFB, which Debian 12's libdrm lacks. */
static int close_framebuffer(const struct kms_device *device, uint32_t fb_id) {
    uint32_t argument[2] = {fb_id};
    return drmIoctl(device->fd, DRM_IOWR(0xd0, argument), argument);
}

bool kms_fb_can_leave(const struct kms_device *device) {
    return close_framebuffer(device, 0) != 0 && errno == ENOENT;
}

void kms_fb_leave(struct kms_device *device, uint32_t *fb_id) {
    if (*fb_id && close_framebuffer(device, *fb_id) == 0)
        *fb_id = 0;
}
