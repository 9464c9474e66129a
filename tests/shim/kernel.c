/* Stands between a board's GL driver and Mesa's drm-shim, which runs no GPU job. It tracks what the
 * kernel would: which buffers exist, which buffers a job names, and which buffers the GPU is still
 * using. It prints "stall" when the driver waits for a buffer that is in use, and "reload" when a
 * vc4 job starts by reading a frame back. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <vc4_drm.h>

#include "base/util.h"
#include "shim/counts.h"

#define HANDLES_MAX 65536
#define NONE (-1)
/* A job's two halves name the same buffers. The kind 1 marks the second half. */
#define PANFROST_JOB_KIND_AT 36

/* Debian 12 has only vc4's header. These are the numbers of each driver's own ioctls, and the
 * places of fields in their arguments. */
static const struct driver {
    const char *name;
    int create, wait, advise, submit;
    uint32_t grows_on_demand; /* the flag of a buffer that is only an address range at first */
    int handles_at, count_at, handle_bytes;
} drivers[] = {
    {"vc4", DRM_VC4_CREATE_BO, DRM_VC4_WAIT_BO, DRM_VC4_GEM_MADVISE, DRM_VC4_SUBMIT_CL, 0,
     offsetof(struct drm_vc4_submit_cl, bo_handles),
     offsetof(struct drm_vc4_submit_cl, bo_handle_count), 4},
    {"v3d", 2, 1, NONE, 0, 0, 40, 48, 4},
    {"panfrost", 2, 1, 8, 0, 2, 24, 32, 4},
    {"lima", 1, 4, NONE, 3, 1, 16, 8, 8},
};

static struct buffer {
    uint32_t bytes;
    bool is_spare;      /* the driver has let the kernel take it back at need */
    bool is_work_space; /* made with the context, at a size for the worst case */
    int busy_until;     /* the number of a frame */
} buffers[HANDLES_MAX];

static bool has_started, is_in_frame;
static int frame, jobs;
static int64_t allocated_bytes, peak_bytes, named_bytes;

static const struct driver *find_driver(void) {
    const char *name = getenv("SHIM_DRIVER");
    for (int i = 0; name && i < COUNT_OF(drivers); i++)
        if (strcmp(name, drivers[i].name) == 0)
            return &drivers[i];
    return NULL;
}

static void set_buffer(uint32_t handle, uint32_t bytes, bool is_spare) {
    struct buffer *buffer = &buffers[handle];
    allocated_bytes += (is_spare ? 0 : (int64_t)bytes) - (buffer->is_spare ? 0 : buffer->bytes);
    peak_bytes = MAX_OF(peak_bytes, allocated_bytes);
    if (!bytes || !buffer->bytes)
        *buffer = (struct buffer){.is_work_space = !has_started};
    buffer->bytes = bytes;
    buffer->is_spare = is_spare;
}

/* The GPU is taken to be a frame behind, as it is once kmspin draws ahead. */
static void note_job(const struct driver *driver, const uint32_t *words) {
    if (strcmp(driver->name, "panfrost") == 0 && words[PANFROST_JOB_KIND_AT / 4] != 1)
        return;
    if (!is_in_frame)
        return; /* an upload */
    const char *handles;
    memcpy((void *)&handles, &words[driver->handles_at / 4], sizeof handles);
    for (size_t i = 0; i < words[driver->count_at / 4]; i++) {
        uint32_t handle;
        memcpy(&handle, handles + i * (size_t)driver->handle_bytes, sizeof handle);
        named_bytes += buffers[handle].is_work_space ? 0 : buffers[handle].bytes;
        buffers[handle].busy_until = frame + 2;
    }
    jobs++;
    const struct drm_vc4_submit_cl *vc4 = (const void *)words;
    if (driver == drivers && (vc4->color_read.hindex != ~0U || vc4->zs_read.hindex != ~0U))
        puts("reload");
}

/* A wait's argument is a handle, a word, and how long it may take. */
static int wait_for_buffer(const uint32_t *words) {
    if (frame >= buffers[words[0]].busy_until)
        return 0;
    if (!words[2] && !words[3]) {
        errno = find_driver() == drivers || strcmp(find_driver()->name, "v3d") == 0 ? ETIME : EBUSY;
        return -1;
    }
    printf("stall on a buffer of %u bytes\n", buffers[words[0]].bytes);
    buffers[words[0]].busy_until = 0;
    return 0;
}

int ioctl(int fd, unsigned long request, ...) {
    va_list arguments;
    va_start(arguments, request);
    uint32_t *words = va_arg(arguments, uint32_t *);
    va_end(arguments);
    const struct driver *driver = _IOC_TYPE(request) == DRM_IOCTL_BASE ? find_driver() : NULL;
    int own = (int)_IOC_NR(request) - DRM_COMMAND_BASE;
    if (driver && own == driver->wait)
        return wait_for_buffer(words);
    if (driver && own >= 0 && own == driver->advise) {
        set_buffer(words[0], buffers[words[0]].bytes, words[1] == VC4_MADV_DONTNEED);
        words[2] = 1; /* it is still there */
        return 0;
    }
    if (driver == drivers && own == DRM_VC4_GET_PARAM &&
        words[0] == DRM_VC4_PARAM_SUPPORTS_MADVISE) {
        words[2] = 1;
        return 0;
    }
    if (driver && request == DRM_IOCTL_GET_CAP && words[0] == DRM_CAP_PRIME) {
        words[2] = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT; /* or GBM makes only dumb buffers */
        return 0;
    }
    if (driver && request == DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD) {
        ((struct drm_syncobj_handle *)words)->fd = open("/dev/null", O_RDONLY); /* a passed fence */
        return 0;
    }
    if (driver && own == driver->submit) {
        note_job(driver, words);
        return 0;
    }
    int result = ((__typeof__(&ioctl))dlsym(RTLD_NEXT, "ioctl"))(fd, request, words);
    if (!driver || result != 0)
        return result;
    if (own == driver->create)
        set_buffer(words[2], words[1] & driver->grows_on_demand ? 0 : words[0], false);
    else if (driver == drivers && own == DRM_VC4_CREATE_SHADER_BO)
        set_buffer(words[4], MAX_OF(words[0], 4096), false);
    else if (request == DRM_IOCTL_GEM_CLOSE)
        set_buffer(words[0], 0, false);
    return 0;
}

void kernel_start(void) {
    has_started = true;
}

void kernel_begin_frame(void) {
    is_in_frame = true;
}

void kernel_end_frame(void) {
    is_in_frame = false;
    printf(" %d %" PRId64 " %" PRId64 "\n", jobs, named_bytes, peak_bytes);
    frame++;
    jobs = 0;
    named_bytes = 0;
    peak_bytes = allocated_bytes;
}
