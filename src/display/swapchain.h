/* One display's buffers, and which of them the card is still reading. */
#pragma once

#include "gpu/gpu.h"
#include "kms/commit.h"

#define SWAPCHAIN_BUFFERS_MAX 8

struct swap_buffer {
    void *token; /* NULL once its surface is gone, and only the framebuffer is left */
    struct kms_frame frame;
};

/* Zero, with card set, is a chain with no buffers. */
struct swapchain {
    struct kms_card *card;
    struct gpu_surface *surface;
    int width_px, height_px;
    bool is_foreign, has_modifiers;
    struct swap_buffer known[SWAPCHAIN_BUFFERS_MAX];
    int known_count;
    struct swap_buffer queued; /* drawn, and perhaps handed to the kernel */
    struct swap_buffer shown;
};

/* Makes the chain's surface current, creating it if there is none of this size. */
bool swapchain_begin(struct swapchain *chain, struct gpu *gpu, const struct kms_route *route,
                     int width_px, int height_px, struct error *err);

/* Ends the drawing. The frame is then chain->queued, until one of the next two is called. */
bool swapchain_finish(struct swapchain *chain, struct error *err);
void swapchain_mark_shown(struct swapchain *chain);
void swapchain_discard(struct swapchain *chain);

/* Frees all but what is on screen, or on its way there. The picture stays up without the GPU. */
void swapchain_drop_surface(struct swapchain *chain);

/* Frees everything. A display that still shows one of these buffers goes dark. */
void swapchain_clear(struct swapchain *chain);
