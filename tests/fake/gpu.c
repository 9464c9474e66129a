/* Replaces src/kmspin/gpu. It aborts if a frame is drawn into a buffer that a display is
 * reading. */
#include "gpu/gpu.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>

#include "fake.h"

struct fake_gpu fake_gpu;

struct gpu {
    struct gpu_info info;
    bool is_multisampled;
};

struct buffer {
    uint32_t handle;
    bool is_locked;
    int64_t ready_ns;
    int unused_frames;
};

struct gpu_surface {
    struct scanout_buffer layout;
    struct buffer buffers[3];
    bool is_multisampled;
    struct gpu_surface *next;
};

static struct gpu_surface *surfaces;
static uint32_t last_handle = 1;

int64_t fake_gpu_ready_ns(uint32_t handle) {
    for (const struct gpu_surface *surface = surfaces; surface; surface = surface->next)
        for (int i = 0; i < COUNT_OF(surface->buffers); i++)
            if (surface->buffers[i].handle == handle)
                return surface->buffers[i].ready_ns;
    return 0;
}

struct render_nodes gpu_count_render_nodes(void) {
    return (struct render_nodes){!fake_gpu.has_no_node,
                                 !fake_gpu.has_no_node && !fake_gpu.node_is_locked};
}

struct gpu *gpu_create_for_device(const struct gpu_request *request, struct error *err) {
    fake_gpu.starts++;
    if (fake_gpu.fails_to_start) {
        error_set(err, "EGL does not start");
        return NULL;
    }
    struct gpu *gpu = alloc_zeroed(1, sizeof *gpu);
    gpu->info = (struct gpu_info){.format = request->formats[0],
                                  .is_software = !gpu_count_render_nodes().usable,
                                  .samples_may_vary = !fake_gpu.fixes_samples,
                                  .is_foreign = fake_gpu.is_foreign && !request->own_device_only};
    text_format(gpu->info.renderer, sizeof gpu->info.renderer, "%s",
                fake_gpu.renderer ? fake_gpu.renderer : "fake");
    gpu->info.budget = gpu_budget_for(gpu->info.renderer, gpu->info.is_software);
    gpu->is_multisampled = request->multisample;
    fake_gpu.alive++;
    fake_gpu.is_lost = false;
    return gpu;
}

void gpu_destroy(struct gpu *gpu) {
    if (fake_gpu.surfaces > 0)
        abort();
    fake_gpu.alive--;
    free(gpu);
}

const struct gpu_info *gpu_info(const struct gpu *gpu) {
    return &gpu->info;
}

bool gpu_is_lost(struct gpu *) {
    return fake_gpu.is_lost;
}

struct gpu_surface *gpu_surface_create(struct gpu *gpu, struct surface_spec spec,
                                       const uint64_t *modifiers, int modifier_count,
                                       struct error *) {
    struct gpu_surface *surface = alloc_zeroed(1, sizeof *surface);
    bool is_explicit = modifier_count > 0 && !gpu->info.is_foreign;
    surface->layout =
        (struct scanout_buffer){.width_px = (uint32_t)spec.width_px,
                                .height_px = (uint32_t)spec.height_px,
                                .format = gpu->info.format,
                                .modifier = is_explicit ? modifiers[0] : DRM_FORMAT_MOD_INVALID,
                                .plane_count = 1,
                                .pitches = {4 * (uint32_t)spec.width_px}};
    for (int i = 0; i < COUNT_OF(surface->buffers); i++)
        surface->buffers[i].handle = ++last_handle;
    surface->is_multisampled = fake_gpu.fixes_samples ? gpu->is_multisampled : spec.is_multisampled;
    surface->next = surfaces;
    surfaces = surface;
    fake_gpu.surfaces++;
    return surface;
}

void gpu_surface_destroy(struct gpu_surface *surface) {
    fake_gpu.surfaces -= surface != NULL;
    for (struct gpu_surface **link = &surfaces; *link; link = *link ? &(*link)->next : link)
        if (*link == surface)
            *link = surface->next;
    free(surface);
}

bool gpu_surface_begin(struct gpu_surface *surface, struct error *) {
    return surface != NULL;
}

/* As in Mesa, memory is allocated only when a frame needs it. */
bool gpu_surface_finish(struct gpu_surface *surface, struct scanout_buffer *buffer,
                        struct error *err) {
    *buffer = surface->layout;
    if (fake_gpu.max_pixels && buffer->width_px * buffer->height_px > (uint32_t)fake_gpu.max_pixels)
        return error_system(err, ENOMEM, "cannot finish the frame");
    for (int i = 0; i < COUNT_OF(surface->buffers); i++) {
        struct buffer *free_one = &surface->buffers[i];
        if (free_one->is_locked)
            continue;
        if (i == 2 && fake_gpu.has_two_buffers)
            return error_system(err, ENOMEM, "cannot get a buffer for the frame");
        if (fake_handle_is_read(free_one->handle))
            abort(); /* this would tear */
        if (fake_gpu.frees_spare_buffers && free_one->unused_frames > 5)
            free_one->handle = ++last_handle; /* a new one, at the same address */
        for (int j = 0; j < COUNT_OF(surface->buffers); j++)
            surface->buffers[j].unused_frames = j == i ? 0 : surface->buffers[j].unused_frames + 1;
        fake_gpu.busy_until_ns =
            MAX_OF(fake_gpu.busy_until_ns, fake_now_ns) +
            fake_gpu.frame_ns * buffer->width_px * buffer->height_px / (1920 * 1080);
        fake_gpu.is_multisampled = surface->is_multisampled;
        free_one->ready_ns = fake_gpu.busy_until_ns;
        free_one->is_locked = true;
        buffer->serial = free_one->handle;
        buffer->token = free_one;
        buffer->handles[0] = free_one->handle;
        return true;
    }
    abort(); /* buffers are not being released */
}

void gpu_surface_release(struct gpu_surface *surface, void *token) {
    struct buffer *buffer = token;
    if (!surface || !buffer->is_locked)
        abort();
    buffer->is_locked = false;
}

int gpu_buffer_export(void *token) {
    return -(int)((struct buffer *)token)->handle;
}
