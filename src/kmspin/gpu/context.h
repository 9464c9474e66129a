/* What the files of this module share. */
#pragma once

#define EGL_NO_X11
#include <gbm.h> /* before EGL, which takes its native types from it */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>

#include "gpu/gpu.h"

struct gpu {
    int own_fd; /* a render node that we opened, or -1 */
    struct gbm_device *gbm;
    EGLDisplay display;
    EGLConfig config;
    EGLConfig multisampled_config; /* set only if info.samples_may_vary */
    EGLContext context;
    /* Keeps the context current between frames where EGL insists on a surface. */
    EGLSurface idle_surface;
    struct gbm_surface *idle_window;
    PFNGLGETGRAPHICSRESETSTATUSEXTPROC reset_status;
    PFNGLDISCARDFRAMEBUFFEREXTPROC discard; /* NULL with no depth buffer */
    bool is_lost;
    struct gpu_info info;
};

/* Creates a GPU on a DRM descriptor or, if fd is -1, on no device at all. */
struct gpu *context_create(int fd, const struct gpu_request *request, struct error *err);

bool context_make_current(struct gpu *gpu, EGLSurface surface, struct error *err);

/* Reports the last EGL error, and notes a lost context. Returns false. */
bool context_fail(struct gpu *gpu, const char *what, struct error *err);
