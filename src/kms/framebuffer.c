#include "kms/framebuffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <xf86drm.h>

uint32_t kms_fb_add(struct kms_card *card, const struct scanout_buffer *buffer, struct error *err) {
    bool is_explicit = buffer->modifier != DRM_FORMAT_MOD_INVALID;
    uint64_t modifiers[BUFFER_PLANES_MAX] = {0};
    for (int i = 0; is_explicit && i < buffer->plane_count; i++)
        modifiers[i] = buffer->modifier;
    uint32_t id = 0;
    if (drmModeAddFB2WithModifiers(card->fd, buffer->width_px, buffer->height_px, buffer->format,
                                   buffer->handles, buffer->pitches, buffer->offsets, modifiers,
                                   &id, is_explicit ? DRM_MODE_FB_MODIFIERS : 0) == 0)
        return id;
    error_system(err, errno, "the card refuses a %ux%u buffer", buffer->width_px,
                 buffer->height_px);
    return 0;
}

uint32_t kms_fb_import(struct kms_card *card, const struct scanout_buffer *buffer, int dma_buf_fd,
                       struct error *err) {
    struct scanout_buffer local = *buffer;
    if (drmPrimeFDToHandle(card->fd, dma_buf_fd, &local.handles[0]) != 0) {
        error_system(err, errno, "the card cannot show the GPU's buffers");
        return 0;
    }
    uint32_t id = kms_fb_add(card, &local, err);
    drmIoctl(card->fd, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){local.handles[0], 0});
    return id;
}

void kms_fb_remove(struct kms_card *card, uint32_t *fb_id) {
    if (*fb_id)
        drmModeRmFB(card->fd, *fb_id);
    *fb_id = 0;
}
