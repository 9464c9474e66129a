/* Framebuffers: the ids by which the graphics device knows the buffers that it can show. The
 * functions return the id 0 on failure. */
#pragma once

#include "kms/device.h"

/* For a buffer that was allocated on this graphics device. */
uint32_t kms_fb_add(struct kms_device *device, const struct scanout_buffer *buffer,
                    struct error *err);

/* For another device's single-plane buffer. Borrows dma_buf_fd. */
uint32_t kms_fb_import(struct kms_device *device, const struct scanout_buffer *buffer,
                       int dma_buf_fd, struct error *err);

/* A buffer that the CPU writes to, which needs no GL driver. It may be very slow to read. */
struct kms_dumb_fb {
    uint32_t width_px, height_px;
    uint32_t format; /* 32-bit RGB, YUV420 or NV12 */
    uint32_t id;
    uint8_t *bytes;
    size_t size;
    uint32_t pitches[3], offsets[3];
};

/* The caller sets the size and the format. After a failure, and after kms_fb_destroy_dumb(), the id
 * is 0. */
bool kms_fb_create_dumb(struct kms_device *device, struct kms_dumb_fb *fb, struct error *err);
void kms_fb_destroy_dumb(struct kms_device *device, struct kms_dumb_fb *fb);

/* A dumb buffer in XRGB8888 that is filled once. */
uint32_t kms_fb_create_filled(struct kms_device *device, uint32_t width_px, uint32_t height_px,
                              screen_fill_fn *fill, const void *context, struct error *err);

/* Removing a framebuffer that is on screen switches that display off. Accepts an id of 0, and sets
 * *fb_id to 0. */
void kms_fb_remove(struct kms_device *device, uint32_t *fb_id);

/* Whether the kernel supports kms_fb_leave(). */
bool kms_fb_can_leave(const struct kms_device *device);

/* Gives up a framebuffer without removing it. It stays on screen until it is replaced, even after
 * the device is closed, unless a text console on the device puts its own picture back. */
void kms_fb_leave(struct kms_device *device, uint32_t *fb_id);
