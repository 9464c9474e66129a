/* Preloaded into kmspin or a peer, so that both are measured in the same way. It appends a line to
 * /dev/shm/probe for each frame that reaches the kernel:
 *
 *     set|flip  monotonic_ns  since_start_ns  cpu_ns  gl_frames  allocations  descriptors
 * resident_kb
 *
 * Start the program through "env", whose own loading of this library marks the start. With
 * PROBE_FRAMES set, the program ends after that many. */
#include <EGL/egl.h>
#include <dirent.h>
#include <dlfcn.h>
#include <drm_fourcc.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <time.h>
#include <unistd.h>
#include <xf86drmMode.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define PROGRAM_BYTES_MAX 0x100000

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): glibc's own allocator */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static long long started_ns;
static long gl_frames, allocations, commits;
static uintptr_t program_start;

static long long read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

__attribute__((constructor)) static void mark_start(void) {
    char text[32];
    snprintf(text, sizeof text, "%lld", read_ns(CLOCK_MONOTONIC));
    setenv("PROBE_START", text, 0);
    const char *start = getenv("PROBE_START");
    started_ns = strtoll(start ? start : text, NULL, 10);
    program_start = getauxval(AT_PHDR);
}

/* Only calls from the program's own code count, and not those of the GL driver or libdrm. */
#define COUNTED(call)                                                                              \
    (allocations += (uintptr_t)__builtin_return_address(0) - program_start < PROGRAM_BYTES_MAX,    \
     call)

void *malloc(size_t size) {
    return COUNTED(__libc_malloc(size));
}

void *calloc(size_t count, size_t size) {
    return COUNTED(__libc_calloc(count, size));
}

void *reallocarray(void *memory, size_t count, size_t size) {
    return COUNTED(__libc_realloc(memory, count * size));
}

char *strdup(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(COUNTED(__libc_malloc(size)), text, size);
}

static int count_descriptors(void) {
    DIR *folder = opendir("/proc/self/fd");
    int count = 0;
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count - 3;
}

static long resident_kb(void) {
    char text[64] = "";
    int fd = open("/proc/self/statm", O_RDONLY);
    const char *second = read(fd, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(fd);
    return second ? strtol(second, NULL, 10) * 4 : 0;
}

static int note(int result, bool is_modeset) {
    if (result != 0)
        return result;
    long long now_ns = read_ns(CLOCK_MONOTONIC), cpu_ns = read_ns(CLOCK_PROCESS_CPUTIME_ID);
    int descriptors = count_descriptors(), fd = open("/dev/shm/probe", O_WRONLY | O_APPEND);
    dprintf(fd, "%s %lld %lld %lld %ld %ld %d %ld\n", is_modeset ? "set" : "flip", now_ns,
            now_ns - started_ns, cpu_ns, gl_frames, allocations, descriptors, resident_kb());
    close(fd);
    const char *limit = getenv("PROBE_FRAMES");
    if (limit && ++commits >= strtol(limit, NULL, 10))
        _exit(0);
    return 0;
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    gl_frames++;
    return REAL(eglSwapBuffers)(display, surface);
}

/* Debian's kmscube hands "no modifier" to the kernel as a modifier, which bochs refuses. */
int drmModeAddFB2WithModifiers(int fd, uint32_t width, uint32_t height, uint32_t format,
                               const uint32_t handles[4], const uint32_t pitches[4],
                               const uint32_t offsets[4], const uint64_t modifiers[4], uint32_t *id,
                               uint32_t flags) {
    bool is_implicit = modifiers && modifiers[0] == DRM_FORMAT_MOD_INVALID;
    return REAL(drmModeAddFB2WithModifiers)(fd, width, height, format, handles, pitches, offsets,
                                            is_implicit ? NULL : modifiers, id,
                                            is_implicit ? 0 : flags);
}

int drmModeSetCrtc(int fd, uint32_t crtc, uint32_t fb, uint32_t x, uint32_t y, uint32_t *connectors,
                   int count, drmModeModeInfoPtr mode) {
    int result = REAL(drmModeSetCrtc)(fd, crtc, fb, x, y, connectors, count, mode);
    return fb ? note(result, true) : result;
}

int drmModePageFlip(int fd, uint32_t crtc, uint32_t fb, uint32_t flags, void *user_data) {
    return note(REAL(drmModePageFlip)(fd, crtc, fb, flags, user_data), false);
}

int drmModeSetPlane(int fd, uint32_t plane, uint32_t crtc, uint32_t fb, uint32_t flags, int32_t x,
                    int32_t y, uint32_t width, uint32_t height, uint32_t from_x, uint32_t from_y,
                    uint32_t from_width, uint32_t from_height) {
    return note(REAL(drmModeSetPlane)(fd, plane, crtc, fb, flags, x, y, width, height, from_x,
                                      from_y, from_width, from_height),
                false);
}

int drmModeAtomicCommit(int fd, drmModeAtomicReq *const request, uint32_t flags, void *user_data) {
    int result = REAL(drmModeAtomicCommit)(fd, request, flags, user_data);
    if (flags & DRM_MODE_ATOMIC_TEST_ONLY)
        return result;
    bool is_flip = flags & DRM_MODE_PAGE_FLIP_EVENT;
    /* Switching off takes a few properties, and lighting a display takes many. */
    return is_flip || drmModeAtomicGetCursor(request) > 12 ? note(result, !is_flip) : result;
}
