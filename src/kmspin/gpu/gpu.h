/* A GLES 2 context and the targets that it draws into. We link only the calls that vendors' drivers
 * also have. Newer calls are looked up at run time, and may be absent. */
#pragma once

#include "base/error.h"
#include "base/gpu_budget.h"
#include "base/screen.h"

struct gpu_request {
    int device_fd;           /* borrowed, and must outlive the GPU */
    const uint32_t *formats; /* DRM formats that the display takes, best first */
    int format_count;
    bool own_device_only; /* do not look for a GPU on another device */
    bool with_depth;
    bool multisample; /* only with depth; see gpu_info */
};

struct gpu_info {
    char renderer[128], version[128];
    uint32_t format;
    bool is_software;
    struct gpu_budget budget;
    char why_software[384]; /* the cause, and what to do */
    /* If true, each surface is multisampled as its surface_spec asks. If false, all surfaces follow
     * gpu_request.multisample. */
    bool samples_may_vary;
    /* The GPU is not part of the graphics device that drives the displays, so its buffers must be
     * imported. */
    bool is_foreign;
};

struct gpu *gpu_create_for_device(const struct gpu_request *request, struct error *err);

/* Needs no display and no privilege. */
struct gpu *gpu_create_offscreen(struct error *err);

/* The GPU's surfaces must have been destroyed already. */
void gpu_destroy(struct gpu *gpu);

const struct gpu_info *gpu_info(const struct gpu *gpu);

/* Whether the context has been lost, for example to a GPU reset. The caller must then create a new
 * struct gpu. */
bool gpu_is_lost(struct gpu *gpu);

struct render_nodes {
    int present, usable; /* by this user */
};
struct render_nodes gpu_count_render_nodes(void);

struct surface_spec {
    int width_px, height_px;
    bool is_multisampled;
};

/* A swap chain. With no modifiers, or if the driver takes none of them, the layout is implicit. */
struct gpu_surface *gpu_surface_create(struct gpu *gpu, struct surface_spec spec,
                                       const uint64_t *modifiers, int modifier_count,
                                       struct error *err);
void gpu_surface_destroy(struct gpu_surface *surface);

/* Draw between these two. The buffer stays out of the chain until it is released. */
bool gpu_surface_begin(struct gpu_surface *surface, struct error *err);
bool gpu_surface_finish(struct gpu_surface *surface, struct scanout_buffer *buffer,
                        struct error *err);
void gpu_surface_release(struct gpu_surface *surface, void *token);

/* A dma-buf for a foreign GPU's buffer, which the caller closes, or -1. */
int gpu_buffer_export(void *token);

/* Has draw() fill a temporary target of the image's size, and copies that into its pixels. */
typedef bool gpu_draw_fn(void *context, struct error *err);
bool gpu_capture(struct gpu *gpu, struct image *image, bool with_depth, gpu_draw_fn *draw,
                 void *context, struct error *err);
