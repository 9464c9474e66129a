/* Linked into kmspin in place of the graphics hardware, so that the real player can show a picture
 * on a machine that has no /dev/dri. The fake kernel of tests/fake runs in real time, and the GL
 * driver draws into pbuffers instead of GBM's buffers.
 *
 * The variable SIMULATED_DISPLAY gives the display's size, such as "160x90". If it is empty, no
 * display is plugged in. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "fake/kernel.h"
#include "gpu/context.h"
#include "input/devices.h"
#include "kms/console.h"
#include "kms/node.h"

#define REFRESH_HZ 10

/* The linker's --wrap sends every call of name() to wrapped_name(), which may call real_name(). */
#define WRAP(name)                                                                                 \
    __typeof__(name) real_##name __asm__("__real_" #name), wrapped_##name __asm__("__wrap_" #name)

/* ---- The kernel ---- */

WRAP(kms_node_open);
WRAP(kernel_commit);
WRAP(drmHandleEvent);

__attribute__((constructor)) static void build_board(void) {
    void *device = fake_legacy_board();
    char *size = getenv("SIMULATED_DISPLAY"), *height;
    if (size && size[0]) {
        int width = (int)strtol(size, &height, 10);
        fake_plug(device, 0, width, (int)strtol(height + 1, NULL, 10), REFRESH_HZ);
    }
}

/* The fake kernel's descriptors are only numbers. A timer takes the number, so that the player can
 * poll it for page flips. */
int wrapped_kms_node_open(const char *path) {
    int fd = real_kms_node_open(path);
    if (fd >= 0) {
        int timer = timerfd_create(CLOCK_MONOTONIC, 0);
        if (dup3(timer, fd, O_CLOEXEC) < 0)
            abort();
        close(timer);
    }
    return fd;
}

static void wake_at_next_flip(int fd) {
    int64_t due_ns = fake_next_event_ns();
    struct itimerspec due = {0};
    if (due_ns != NEVER_NS)
        due.it_value = (struct timespec){(time_t)(due_ns / NS_PER_S), (long)(due_ns % NS_PER_S)};
    timerfd_settime(fd, TFD_TIMER_ABSTIME, &due, NULL);
}

int wrapped_kernel_commit(int fd, const struct fake_state *next, uint32_t flags, unsigned flips,
                          void *user_data) {
    fake_now_ns = clock_now_ns();
    int code = real_kernel_commit(fd, next, flags, flips, user_data);
    wake_at_next_flip(fd);
    return code;
}

int wrapped_drmHandleEvent(int fd, drmEventContextPtr events) {
    fake_now_ns = clock_now_ns();
    int result = real_drmHandleEvent(fd, events);
    wake_at_next_flip(fd);
    return result;
}

/* The fake kernel refers to the unit tests' fake GPU, which is not linked here. */
struct fake_gpu fake_gpu;

int64_t fake_gpu_ready_ns(uint32_t) {
    return 0;
}

/* ---- EGL and GBM ---- */

WRAP(context_create);

struct gpu *wrapped_context_create(int, const struct gpu_request *request, struct error *err) {
    return real_context_create(-1, request, err);
}

struct gbm_bo {
    const struct gbm_surface *surface; /* NULL while the buffer is free */
    void *user_data;
};

struct gbm_surface {
    uint32_t width, height;
    struct gbm_bo buffers[4];
};

struct gbm_surface *gbm_surface_create(struct gbm_device *, uint32_t width, uint32_t height,
                                       uint32_t, uint32_t) {
    struct gbm_surface *surface = alloc_zeroed(1, sizeof *surface);
    *surface = (struct gbm_surface){.width = width, .height = height};
    return surface;
}

void gbm_surface_destroy(struct gbm_surface *surface) {
    free(surface);
}

EGLSurface eglCreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window,
                                  const EGLint *) {
    const struct gbm_surface *surface = window;
    return eglCreatePbufferSurface(display, config,
                                   (EGLint[]){EGL_WIDTH, (EGLint)surface->width, EGL_HEIGHT,
                                              (EGLint)surface->height, EGL_NONE});
}

struct gbm_bo *gbm_surface_lock_front_buffer(struct gbm_surface *surface) {
    for (int i = 0; i < COUNT_OF(surface->buffers); i++) {
        if (!surface->buffers[i].surface) {
            surface->buffers[i].surface = surface;
            return &surface->buffers[i];
        }
    }
    return NULL;
}

void gbm_surface_release_buffer(struct gbm_surface *, struct gbm_bo *bo) {
    bo->surface = NULL;
}

uint32_t gbm_bo_get_width(struct gbm_bo *bo) {
    return bo->surface->width;
}

uint32_t gbm_bo_get_height(struct gbm_bo *bo) {
    return bo->surface->height;
}

uint32_t gbm_bo_get_stride(struct gbm_bo *bo) {
    return 4 * bo->surface->width;
}

union gbm_bo_handle gbm_bo_get_handle(struct gbm_bo *bo) {
    return (union gbm_bo_handle){.u32 = 1 + (uint32_t)(bo - bo->surface->buffers)};
}

void *gbm_bo_get_user_data(struct gbm_bo *bo) {
    return bo->user_data;
}

void gbm_bo_set_user_data(struct gbm_bo *bo, void *data, void (*)(struct gbm_bo *, void *)) {
    bo->user_data = data;
}

/* ---- The console, keyboard and touch screen of the machine are left alone ---- */

struct console *console_claim(bool) {
    return NULL;
}

struct devices *devices_create(gesture_fn *, void *, bool) {
    return NULL;
}
