/* Swap chains for a display. */
#include <dlfcn.h>
#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>

#include "gpu/context.h"

/* GBM's calls for modifiers, which older vendor libraries lack. */
struct modifier_calls {
    struct gbm_surface *(*create)(struct gbm_device *, uint32_t, uint32_t, uint32_t,
                                  const uint64_t *, unsigned);
    uint64_t (*modifier)(struct gbm_bo *);
    int (*plane_count)(struct gbm_bo *);
    union gbm_bo_handle (*handle)(struct gbm_bo *, int);
    uint32_t (*pitch)(struct gbm_bo *, int);
    uint32_t (*offset)(struct gbm_bo *, int);
};

struct gpu_surface {
    struct gpu *gpu;
    struct gbm_surface *window;
    EGLSurface egl;
    bool has_modifiers;
    struct modifier_calls calls;
};

#define LOOK_UP(pointer, name) (*(void **)&(pointer) = dlsym(RTLD_DEFAULT, name))

static bool find_modifier_calls(struct modifier_calls *calls) {
    return LOOK_UP(calls->create, "gbm_surface_create_with_modifiers") &&
           LOOK_UP(calls->modifier, "gbm_bo_get_modifier") &&
           LOOK_UP(calls->plane_count, "gbm_bo_get_plane_count") &&
           LOOK_UP(calls->handle, "gbm_bo_get_handle_for_plane") &&
           LOOK_UP(calls->pitch, "gbm_bo_get_stride_for_plane") &&
           LOOK_UP(calls->offset, "gbm_bo_get_offset");
}

struct gpu_surface *gpu_surface_create(struct gpu *gpu, struct surface_spec spec,
                                       const uint64_t *modifiers, int modifier_count,
                                       struct error *err) {
    struct gpu_surface *surface = alloc_zeroed(1, sizeof *surface);
    surface->gpu = gpu;
    uint32_t width = (uint32_t)spec.width_px, height = (uint32_t)spec.height_px,
             format = gpu->info.format;
    bool foreign = gpu->info.is_foreign;
    if (modifier_count > 0 && !foreign && find_modifier_calls(&surface->calls))
        surface->window = surface->calls.create(gpu->gbm, width, height, format, modifiers,
                                                (unsigned)modifier_count);
    surface->has_modifiers = surface->window != NULL;
    /* Linear is the one layout that two unrelated devices are sure to share. */
    if (!surface->window)
        surface->window = gbm_surface_create(
            gpu->gbm, width, height, format,
            GBM_BO_USE_RENDERING | (foreign ? GBM_BO_USE_LINEAR : GBM_BO_USE_SCANOUT));

    EGLConfig config =
        spec.is_multisampled && gpu->multisampled_config ? gpu->multisampled_config : gpu->config;
    if (surface->window)
        surface->egl = eglCreateWindowSurface(gpu->display, config,
                                              (EGLNativeWindowType)surface->window, NULL);
    if (surface->egl != EGL_NO_SURFACE)
        return surface;
    if (surface->window)
        context_fail(gpu, "cannot create a surface to draw on", err);
    else
        error_system(err, ENOMEM, "cannot create a surface to draw on");
    gpu_surface_destroy(surface);
    return NULL;
}

void gpu_surface_destroy(struct gpu_surface *surface) {
    if (!surface)
        return;
    struct gpu *gpu = surface->gpu;
    if (surface->egl != EGL_NO_SURFACE) {
        /* EGL keeps a surface alive while it is current, and would outlive the window below. */
        struct error ignored;
        if (eglGetCurrentSurface(EGL_DRAW) == surface->egl &&
            !context_make_current(gpu, gpu->idle_surface, &ignored))
            eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroySurface(gpu->display, surface->egl);
    }
    if (surface->window)
        gbm_surface_destroy(surface->window);
    free(surface);
}

bool gpu_surface_begin(struct gpu_surface *surface, struct error *err) {
    return context_make_current(surface->gpu, surface->egl, err);
}

/* The address does not identify a buffer: newer Mesa frees spare buffers, and a new buffer may get
 * a freed address. */
static uint32_t serial_of(struct gbm_bo *bo) {
    static uintptr_t last;
    if (!gbm_bo_get_user_data(bo))
        gbm_bo_set_user_data(bo, (void *)++last, NULL); /* NOLINT(performance-no-int-to-ptr) */
    return (uint32_t)(uintptr_t)gbm_bo_get_user_data(bo);
}

static void describe_buffer(const struct gpu_surface *surface, struct gbm_bo *bo,
                            struct scanout_buffer *buffer) {
    *buffer = (struct scanout_buffer){
        .token = bo,
        .serial = serial_of(bo),
        .width_px = gbm_bo_get_width(bo),
        .height_px = gbm_bo_get_height(bo),
        .format = surface->gpu->info.format,
        .modifier = DRM_FORMAT_MOD_INVALID,
        .plane_count = 1,
        .handles = {gbm_bo_get_handle(bo).u32},
        .pitches = {gbm_bo_get_stride(bo)},
    };
    if (!surface->has_modifiers)
        return;
    const struct modifier_calls *calls = &surface->calls;
    buffer->modifier = calls->modifier(bo);
    if (buffer->modifier == DRM_FORMAT_MOD_INVALID)
        return;
    int planes = calls->plane_count(bo);
    buffer->plane_count = CLAMP_TO(planes, 1, BUFFER_PLANES_MAX);
    for (int i = 0; i < buffer->plane_count; i++) {
        buffer->handles[i] = calls->handle(bo, i).u32;
        buffer->pitches[i] = calls->pitch(bo, i);
        buffer->offsets[i] = calls->offset(bo, i);
    }
}

bool gpu_surface_finish(struct gpu_surface *surface, struct scanout_buffer *buffer,
                        struct error *err) {
    struct gpu *gpu = surface->gpu;
    /* Spares a tiled GPU from writing the depth buffer out to memory. */
    if (gpu->discard)
        gpu->discard(GL_FRAMEBUFFER, 2, (GLenum[]){GL_DEPTH_EXT, GL_STENCIL_EXT});
    /* The kernel waits for a GPU's fence before it shows a buffer. But a software renderer's
     * threads have no fence, and a simple display driver does not wait for another device's
     * fence. */
    if (gpu->info.is_software || gpu->info.is_foreign)
        glFinish();
    if (!eglSwapBuffers(gpu->display, surface->egl))
        return context_fail(gpu, "cannot finish the frame", err);
    struct gbm_bo *bo = gbm_surface_lock_front_buffer(surface->window);
    if (!bo)
        return error_system(err, ENOMEM, "cannot get a buffer for the frame");
    describe_buffer(surface, bo, buffer);
    return true;
}

void gpu_surface_release(struct gpu_surface *surface, void *token) {
    gbm_surface_release_buffer(surface->window, token);
}

int gpu_buffer_export(void *token) {
    return gbm_bo_get_fd(token);
}
