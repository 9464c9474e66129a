/* Framebuffers: the graphics device's names for buffers that it can show. The id 0 means failure.
 */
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

/* Removing one that is on screen switches that display off. Accepts 0, and sets *fb_id to 0. */
void kms_fb_remove(struct kms_device *device, uint32_t *fb_id);

/* In place of removing it: it stays on screen until it is replaced, even once the graphics device
 * is closed. Only a console on the graphics device would put its own picture back. */
bool kms_fb_can_leave(const struct kms_device *device);
void kms_fb_leave(struct kms_device *device, uint32_t *fb_id);
