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

/* A dumb buffer has only one plane. A YUV frame gets a buffer of bytes that is half as tall again,
 * and wide enough for half its pitch to suit any display. */
static struct scanout_buffer lay_out(struct kms_dumb_fb *fb,
                                     const struct drm_mode_create_dumb *dumb) {
    struct scanout_buffer buffer = {.width_px = fb->width_px,
                                    .height_px = fb->height_px,
                                    .format = fb->format,
                                    .modifier = DRM_FORMAT_MOD_INVALID,
                                    .plane_count =
                                        1 + (dumb->bpp == 8) + (fb->format == DRM_FORMAT_YUV420)};
    for (uint32_t i = 0, offset = 0; i < (uint32_t)buffer.plane_count; i++) {
        buffer.handles[i] = dumb->handle;
        buffer.pitches[i] = fb->pitches[i] = dumb->pitch >> (i && buffer.plane_count == 3);
        buffer.offsets[i] = fb->offsets[i] = offset;
        offset += buffer.pitches[i] * (fb->height_px >> !!i);
    }
    return buffer;
}

bool kms_fb_create_dumb(struct kms_device *device, struct kms_dumb_fb *fb, struct error *err) {
    struct drm_mode_create_dumb dumb = {.width = fb->width_px, .height = fb->height_px, .bpp = 32};
    if (fb->format == DRM_FORMAT_YUV420 || fb->format == DRM_FORMAT_NV12)
        dumb = (struct drm_mode_create_dumb){
            .width = (fb->width_px + 127) / 128 * 128, .height = fb->height_px * 3 / 2, .bpp = 8};
    if (drmIoctl(device->fd, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) != 0)
        return error_system(err, errno, "the graphics device cannot allocate a dumb buffer");
    struct drm_mode_map_dumb place = {.handle = dumb.handle};
    struct scanout_buffer buffer = lay_out(fb, &dumb);
    fb->size = (size_t)dumb.size;
    fb->bytes = drmIoctl(device->fd, DRM_IOCTL_MODE_MAP_DUMB, &place) == 0
                    ? kms_node_map(device->fd, place.offset, fb->size)
                    : NULL;
    fb->id = fb->bytes ? kms_fb_add(device, &buffer, err)
                       : error_system(err, errno, "cannot map a dumb buffer");
    /* The framebuffer keeps the buffer alive, and frees it in the end. */
    drmIoctl(device->fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){dumb.handle, 0});
    if (!fb->id)
        kms_fb_destroy_dumb(device, fb);
    return fb->id;
}

void kms_fb_destroy_dumb(struct kms_device *device, struct kms_dumb_fb *fb) {
    if (fb->bytes)
        munmap(fb->bytes, fb->size);
    kms_fb_remove(device, &fb->id);
    *fb = (struct kms_dumb_fb){0};
}

uint32_t kms_fb_create_filled(struct kms_device *device, uint32_t width_px, uint32_t height_px,
                              screen_fill_fn *fill, const void *context, struct error *err) {
    struct kms_dumb_fb fb = {width_px, height_px, .format = DRM_FORMAT_XRGB8888};
    if (kms_fb_create_dumb(device, &fb, err)) {
        fill(context, fb.bytes, fb.pitches[0]);
        munmap(fb.bytes, fb.size);
    }
    return fb.id;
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
