/* In place of src/gpu. It aborts if a frame is drawn into a buffer that a display is reading. */
#include "gpu/gpu.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>

#include "fake.h"

struct fake_gpu fake_gpu;

struct gpu {
    struct gpu_info info;
};

struct buffer {
    uint32_t handle;
    bool is_locked;
};

struct gpu_surface {
    struct scanout_buffer layout;
    struct buffer buffers[3];
};

struct gpu *gpu_create_for_card(const struct gpu_request *request, struct error *err) {
    fake_gpu.starts++;
    if (fake_gpu.fails_to_start) {
        error_set(err, "EGL does not start");
        return NULL;
    }
    struct gpu *gpu = alloc_zeroed(1, sizeof *gpu);
    gpu->info = (struct gpu_info){.renderer = "fake",
                                  .format = request->formats[0],
                                  .is_foreign = fake_gpu.is_foreign && !request->own_device_only};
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

bool gpu_is_lost(struct gpu *gpu) {
    (void)gpu;
    return fake_gpu.is_lost;
}

struct gpu_surface *gpu_surface_create(struct gpu *gpu, int width_px, int height_px,
                                       const uint64_t *modifiers, int modifier_count,
                                       struct error *err) {
    (void)err;
    static uint32_t last_handle = 1;
    struct gpu_surface *surface = alloc_zeroed(1, sizeof *surface);
    bool is_explicit = modifier_count > 0 && !gpu->info.is_foreign;
    surface->layout =
        (struct scanout_buffer){.width_px = (uint32_t)width_px,
                                .height_px = (uint32_t)height_px,
                                .format = gpu->info.format,
                                .modifier = is_explicit ? modifiers[0] : DRM_FORMAT_MOD_INVALID,
                                .plane_count = 1,
                                .pitches = {4 * (uint32_t)width_px}};
    for (int i = 0; i < COUNT_OF(surface->buffers); i++)
        surface->buffers[i].handle = ++last_handle;
    fake_gpu.surfaces++;
    return surface;
}

void gpu_surface_destroy(struct gpu_surface *surface) {
    fake_gpu.surfaces -= surface != NULL;
    free(surface);
}

bool gpu_surface_begin(struct gpu_surface *surface, struct error *err) {
    (void)err;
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
        if (fake_handle_is_read(free_one->handle))
            abort(); /* this would tear */
        free_one->is_locked = true;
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
