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

/* An XRGB8888 buffer that the CPU fills, which needs no GL driver. */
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
