/* EGL: display, config and context. */
#include "gpu/context.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/advice.h"
#include "base/file.h"

#ifndef EGL_PLATFORM_SURFACELESS_MESA
#define EGL_PLATFORM_SURFACELESS_MESA 0x31DD
#endif

bool context_fail(struct gpu *gpu, const char *what, struct error *err) {
    EGLint code = eglGetError();
    gpu->is_lost |= code == EGL_CONTEXT_LOST;
    if (code == EGL_BAD_ALLOC)
        return error_system(err, ENOMEM, "%s", what);
    return error_set(err, "%s (EGL error 0x%04x)", what, (unsigned)code);
}

static bool open_display(struct gpu *gpu, struct error *err) {
    const char *client = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    bool has_platform = gpu->gbm ? text_has_word(client, "EGL_KHR_platform_gbm") ||
                                       text_has_word(client, "EGL_MESA_platform_gbm")
                                 : text_has_word(client, "EGL_MESA_platform_surfaceless");
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_platform_display = NULL;
    if (has_platform && text_has_word(client, "EGL_EXT_platform_base"))
        get_platform_display =
            (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");

    EGLenum platform = gpu->gbm ? EGL_PLATFORM_GBM_KHR : EGL_PLATFORM_SURFACELESS_MESA;
    gpu->display = get_platform_display ? get_platform_display(platform, gpu->gbm, NULL)
                                        : eglGetDisplay((EGLNativeDisplayType)gpu->gbm);
    if (gpu->display != EGL_NO_DISPLAY && eglInitialize(gpu->display, NULL, NULL) &&
        eglBindAPI(EGL_OPENGL_ES_API))
        return true;
    char what[256];
    text_format(what, sizeof what, "EGL does not start; %s",
                advice_on_drivers(
                    "install libegl-mesa0 and libgl1-mesa-dri, or the board's own GL driver"));
    return context_fail(gpu, what, err);
}

static EGLint config_value(struct gpu *gpu, EGLConfig config, EGLint attribute) {
    EGLint value = 0;
    eglGetConfigAttrib(gpu->display, config, attribute, &value);
    return value;
}

/* EGL sorts deeper colour first and cannot filter by format, so the list has to be walked. Within
 * one format it sorts the fewest samples and depth bits first. */
static EGLConfig find_config(struct gpu *gpu, uint32_t format, EGLint depth_bits, EGLint samples) {
    const EGLint wanted[][2] = {{EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT},
                                {EGL_SURFACE_TYPE, gpu->gbm ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT},
                                {EGL_DEPTH_SIZE, depth_bits},
                                {EGL_SAMPLES, samples},
                                {EGL_NONE}};
    EGLint count = 0;
    eglChooseConfig(gpu->display, *wanted, NULL, 0, &count);
    EGLConfig *configs = alloc_zeroed((size_t)count, sizeof *configs), found = NULL;
    eglChooseConfig(gpu->display, *wanted, configs, count, &count);
    for (int i = 0; i < count && !found; i++)
        if (!gpu->gbm || (uint32_t)config_value(gpu, configs[i], EGL_NATIVE_VISUAL_ID) == format)
            found = configs[i];
    free((void *)configs);
    return found;
}

static EGLConfig find_deepest(struct gpu *gpu, bool with_depth, EGLint samples) {
    EGLConfig config = find_config(gpu, gpu->info.format, with_depth ? 24 : 0, samples);
    return config || !with_depth ? config : find_config(gpu, gpu->info.format, 16, samples);
}

/* A context without a config of its own (EGL_KHR_no_config_context) can draw into surfaces of any
 * config. Multisampling can then be switched on and off with no new context, and so with no new
 * uploads. */
static bool choose_config(struct gpu *gpu, const struct gpu_request *request, struct error *err) {
    for (int f = 0; f < request->format_count && !gpu->config; f++) {
        gpu->info.format = request->formats[f];
        gpu->config = find_deepest(gpu, request->with_depth, 0);
    }
    if (!gpu->config)
        return error_set(err, "the GL driver draws in no pixel format that the display takes");
    EGLConfig multisampled = request->with_depth ? find_deepest(gpu, true, 4) : NULL;
    gpu->info.samples_may_vary =
        !multisampled ||
        text_has_word(eglQueryString(gpu->display, EGL_EXTENSIONS), "EGL_KHR_no_config_context");
    if (gpu->info.samples_may_vary)
        gpu->multisampled_config = multisampled;
    else if (request->multisample)
        gpu->config = multisampled;
    return true;
}

static bool create_context(struct gpu *gpu, struct error *err) {
    /* Ask to be told of GPU resets. Otherwise we would go on drawing with a dead context after a
     * GPU hang. */
    EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, 2,
                           EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                           EGL_LOSE_CONTEXT_ON_RESET_EXT, EGL_NONE};
    EGLConfig config = gpu->multisampled_config ? NULL : gpu->config;
    if (text_has_word(eglQueryString(gpu->display, EGL_EXTENSIONS),
                      "EGL_EXT_create_context_robustness"))
        gpu->context = eglCreateContext(gpu->display, config, EGL_NO_CONTEXT, attributes);
    attributes[2] = EGL_NONE;
    if (gpu->context == EGL_NO_CONTEXT)
        gpu->context = eglCreateContext(gpu->display, config, EGL_NO_CONTEXT, attributes);
    return gpu->context != EGL_NO_CONTEXT ||
           context_fail(gpu, "cannot create an OpenGL ES 2 context", err);
}

static bool go_idle(struct gpu *gpu, struct error *err) {
    if (text_has_word(eglQueryString(gpu->display, EGL_EXTENSIONS),
                      "EGL_KHR_surfaceless_context") &&
        eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gpu->context))
        return true;
    if (gpu->gbm)
        gpu->idle_window =
            gbm_surface_create(gpu->gbm, 16, 16, gpu->info.format, GBM_BO_USE_RENDERING);
    if (gpu->idle_window)
        gpu->idle_surface = eglCreateWindowSurface(gpu->display, gpu->config,
                                                   (EGLNativeWindowType)gpu->idle_window, NULL);
    else
        gpu->idle_surface = eglCreatePbufferSurface(
            gpu->display, gpu->config, (EGLint[]){EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE});
    return context_make_current(gpu, gpu->idle_surface, err);
}

bool context_make_current(struct gpu *gpu, EGLSurface surface, struct error *err) {
    if (eglGetCurrentContext() == gpu->context && eglGetCurrentSurface(EGL_DRAW) == surface)
        return true;
    return eglMakeCurrent(gpu->display, surface, surface, gpu->context) ||
           context_fail(gpu, "cannot draw into the surface", err);
}

static void describe(struct gpu *gpu) {
    struct gpu_info *info = &gpu->info;
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    const char *version = (const char *)glGetString(GL_VERSION);
    text_format(info->renderer, sizeof info->renderer, "%s", renderer ? renderer : "unknown");
    text_format(info->version, sizeof info->version, "%s", version ? version : "unknown");
    static const char *const software[] = {"llvmpipe", "softpipe", "swrast", "SwiftShader",
                                           "Software Rasterizer"};
    for (int i = 0; i < COUNT_OF(software); i++)
        info->is_software |= strstr(info->renderer, software[i]) != NULL;
    GLint texture_side_px = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &texture_side_px);
    info->budget = gpu_budget_for(info->renderer, info->is_software);
    info->budget.picture_side_px = MIN_OF(info->budget.picture_side_px, texture_side_px);

    if (text_has_word((const char *)glGetString(GL_EXTENSIONS), "GL_EXT_robustness"))
        gpu->reset_status =
            (PFNGLGETGRAPHICSRESETSTATUSEXTPROC)eglGetProcAddress("glGetGraphicsResetStatusEXT");
    if (config_value(gpu, gpu->config, EGL_DEPTH_SIZE) > 0 &&
        text_has_word((const char *)glGetString(GL_EXTENSIONS), "GL_EXT_discard_framebuffer"))
        gpu->discard = (PFNGLDISCARDFRAMEBUFFEREXTPROC)eglGetProcAddress("glDiscardFramebufferEXT");
}

struct gpu *context_create(int fd, const struct gpu_request *request, struct error *err) {
    struct gpu *gpu = alloc_zeroed(1, sizeof *gpu);
    gpu->own_fd = -1;
    if (fd >= 0 && !(gpu->gbm = gbm_create_device(fd))) {
        error_set(err, "GBM has no driver for this graphics device; %s",
                  advice_on_drivers("install libgl1-mesa-dri, or the board's own GL driver"));
    } else if (open_display(gpu, err) && choose_config(gpu, request, err) &&
               create_context(gpu, err) && go_idle(gpu, err)) {
        describe(gpu);
        return gpu;
    }
    gpu_destroy(gpu);
    return NULL;
}

void gpu_destroy(struct gpu *gpu) {
    if (!gpu)
        return;
    if (gpu->display != EGL_NO_DISPLAY) {
        if (eglGetCurrentContext() == gpu->context)
            eglMakeCurrent(gpu->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        if (gpu->idle_surface != EGL_NO_SURFACE)
            eglDestroySurface(gpu->display, gpu->idle_surface);
        if (gpu->context != EGL_NO_CONTEXT)
            eglDestroyContext(gpu->display, gpu->context);
        eglTerminate(gpu->display);
    }
    if (gpu->idle_window)
        gbm_surface_destroy(gpu->idle_window);
    if (gpu->gbm)
        gbm_device_destroy(gpu->gbm);
    file_close(&gpu->own_fd);
    free(gpu);
}

const struct gpu_info *gpu_info(const struct gpu *gpu) {
    return &gpu->info;
}

bool gpu_is_lost(struct gpu *gpu) {
    if (!gpu->is_lost && gpu->reset_status && eglGetCurrentContext() == gpu->context)
        gpu->is_lost = gpu->reset_status() != GL_NO_ERROR;
    return gpu->is_lost;
}
