/* One display's buffers, and which of them the graphics device is still reading. */
#pragma once

#include "gpu/gpu.h"
#include "kms/commit.h"

#define SWAPCHAIN_BUFFERS_MAX 8

/* A zeroed struct means no buffer. */
struct swap_buffer {
    void *token; /* NULL once its surface is gone, and only the framebuffer is left */
    struct kms_frame frame;
};

/* A buffer that has a framebuffer. */
struct known_buffer {
    uint32_t serial, fb_id;
    uint64_t last_used; /* as a count of frames */
};

/* A zeroed struct with device set is a chain with no buffers. */
struct swapchain {
    struct kms_device *device;
    struct gpu_surface *surface;
    struct surface_spec spec;
    bool is_foreign, has_modifiers;
    struct known_buffer known[SWAPCHAIN_BUFFERS_MAX];
    int known_count;
    uint64_t frames;
    /* A frame moves through these in order: drawn by the GPU, queued in the kernel, shown on
     * screen. */
    struct swap_buffer drawn, queued, shown;
};

/* Makes the chain's surface current. Creates the surface first if there is none that matches
 * spec. */
bool swapchain_begin(struct swapchain *chain, struct gpu *gpu, const struct kms_route *route,
                     struct surface_spec spec, struct error *err);

/* Ends the drawing. The frame is then chain->drawn. */
bool swapchain_finish(struct swapchain *chain, struct error *err);
void swapchain_discard_drawn(struct swapchain *chain);
void swapchain_mark_queued(struct swapchain *chain);
void swapchain_mark_shown(struct swapchain *chain);

/* Frees all but what is on screen, or on its way there. The picture stays up without the GPU. */
void swapchain_drop_surface(struct swapchain *chain);

/* Frees everything. A display that still shows one of these buffers goes dark. */
void swapchain_clear(struct swapchain *chain);
