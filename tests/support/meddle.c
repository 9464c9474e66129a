/* Preloaded into kmspin to make a real GL driver or kernel misbehave. MEDDLE holds a list of words
 * that apply throughout. A file named after a word in MEDDLE_ONCE's folder makes it happen once. */
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <alsa/asoundlib.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/timex.h>
#include <time.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define SMALL_TEXTURE_PX 256
#define SMALL_BUFFER_BYTES 10000

static bool asked(const char *word) {
    const char *words = getenv("MEDDLE");
    return words && strstr(words, word);
}

static bool asked_once(const char *word) {
    const char *folder = getenv("MEDDLE_ONCE");
    char path[256];
    return folder && snprintf(path, sizeof path, "%s/%s", folder, word) > 0 && unlink(path) == 0;
}

void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *parts, const GLint *) {
    static char source[1 << 19];
    source[0] = '\0';
    for (int i = 0; i < count; i++)
        strncat(source, parts[i], sizeof source - strlen(source) - 1);
    char *high = strstr(source, "GL_FRAGMENT_PRECISION_HIGH");
    if (high && asked("mediump"))
        high[0] = 'X';
    if (strstr(source, "crash_the_compiler"))
        abort();
    if (asked("bad-shader") || (asked("no-masks") && strstr(source, "#define MASKED")) ||
        (asked("no-edges") && strstr(source, "#define EDGE")))
        source[strlen(source) - 2] = '?';
    REAL(glShaderSource)(shader, 1, (const GLchar *[]){source}, NULL);
}

void glGetShaderPrecisionFormat(GLenum stage, GLenum type, GLint *range, GLint *bits) {
    REAL(glGetShaderPrecisionFormat)(stage, type, range, bits);
    *bits = asked("half-floats") ? 0 : *bits;
}

/* With "leak", each read costs 2 MB. With "one-bad-frame", the second square frame has a wrong
 * pixel. */
void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels) {
    static int small_reads;
    REAL(glReadPixels)(x, y, width, height, format, type, pixels);
    if (asked("leak"))
        memset(mmap(NULL, 1 << 21, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1, 1 << 21);
    if (asked("one-bad-frame") && width == height && ++small_reads == 2)
        ((uint8_t *)pixels)[4 * (width * height + width) / 2] ^= 64;
}

void glGetIntegerv(GLenum name, GLint *value) {
    REAL(glGetIntegerv)(name, value);
    if (name == GL_MAX_TEXTURE_SIZE && asked("small-textures"))
        *value = SMALL_TEXTURE_PX;
}

void glTexImage2D(GLenum target, GLint level, GLint layout, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *pixels) {
    if (asked("small-textures") && (width > SMALL_TEXTURE_PX || height > SMALL_TEXTURE_PX))
        abort();
    REAL(glTexImage2D)(target, level, layout, width, height, border, format, type, pixels);
}

/* What a driver still points to when it is unloaded would look like a leak. */
int dlclose(void *library) {
    return getenv("MEDDLE_KEEP_LIBRARIES") ? 0 : REAL(dlclose)(library);
}

void *dlopen(const char *file, int mode) {
    bool is_optional = file && (strstr(file, "libpoppler") || strstr(file, "libjxl"));
    return REAL(dlopen)(is_optional && asked("no-optional-libraries") ? "absent.so" : file, mode);
}

static drmEventContext *events;

static void note_flip(int fd, unsigned sequence, unsigned seconds, unsigned microseconds,
                      unsigned crtc, void *user_data) {
    const char *path = getenv("MEDDLE_FLIPS");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (log) {
        fprintf(log, "%u%06u\n", seconds, microseconds);
        fclose(log);
    }
    events->page_flip_handler2(fd, sequence, seconds, microseconds, crtc, user_data);
}

/* The file that MEDDLE_FLIPS names gets the kernel's time for each flip, in microseconds. While
 * /tmp/busy is there too, frames take longer. */
int drmHandleEvent(int fd, drmEventContextPtr context) {
    drmEventContext noting = {.version = 3, .page_flip_handler2 = note_flip};
    events = context;
    return REAL(drmHandleEvent)(fd, getenv("MEDDLE_FLIPS") ? &noting : context);
}

/* The file that MEDDLE_SOUND names gets the time, in microseconds, at which the device will play
 * the start of each loud passage. The samples are 16-bit stereo at 48 kHz. */
snd_pcm_sframes_t snd_pcm_writei(snd_pcm_t *pcm, const void *samples, snd_pcm_uframes_t count) {
    static long quiet_count = 48000;
    const char *path = getenv("MEDDLE_SOUND");
    snd_pcm_sframes_t queued;
    for (long i = 0; path && i < (long)count; i++) {
        bool is_loud = abs(((const int16_t *)samples)[2 * i]) > 2000;
        if (is_loud && quiet_count > 4800 && REAL(snd_pcm_delay)(pcm, &queued) == 0) {
            struct timespec now;
            clock_gettime(CLOCK_MONOTONIC, &now);
            FILE *log = fopen(path, "a");
            fprintf(log, "%lld\n",
                    now.tv_sec * 1'000'000LL + now.tv_nsec / 1000 + (queued + i) * 1000 / 48);
            fclose(log);
        }
        quiet_count = is_loud ? 0 : quiet_count + 1;
    }
    return REAL(snd_pcm_writei)(pcm, samples, count);
}

static bool ran_out_of_memory;

void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
    ran_out_of_memory |= asked("small-buffers") && size > SMALL_BUFFER_BYTES;
    REAL(glBufferData)(target, size, data, usage);
}

GLenum glGetError(void) {
    bool ran_out = ran_out_of_memory;
    ran_out_of_memory = false;
    return ran_out ? GL_OUT_OF_MEMORY : REAL(glGetError)();
}

static int freeze_times(int result, struct stat64 *info) {
    if (result == 0 && asked("frozen-times"))
        info->st_mtim = info->st_ctim = (struct timespec){0};
    return result;
}

int stat64(const char *path, struct stat64 *info) {
    return freeze_times(REAL(stat64)(path, info), info);
}

int fstat64(int fd, struct stat64 *info) {
    return freeze_times(REAL(fstat64)(fd, info), info);
}

int fstatat64(int fd, const char *path, struct stat64 *info, int flags) {
    return freeze_times(REAL(fstatat64)(fd, path, info, flags), info);
}

/* Waits for as long as the file that the variable names is there. */
static void wait_while_held(const char *variable) {
    const char *hold = getenv(variable);
    while (hold && access(hold, F_OK) == 0)
        usleep(10000);
}

int fdatasync(int fd) {
    wait_while_held("MEDDLE_HOLD_SYNC");
    return REAL(fdatasync)(fd);
}

/* The file that MEDDLE_CLOCK names holds the seconds by which the wall clock is put forward. The
 * clock then counts as synchronised. */
static long long clock_offset_s(void) {
    const char *path = getenv("MEDDLE_CLOCK");
    char text[32] = "";
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0 && (read(fd, text, sizeof text - 1) < 0 || close(fd) != 0))
        abort();
    return strtoll(text, NULL, 10);
}

int adjtimex(struct timex *state) {
    return getenv("MEDDLE_CLOCK") ? 0 : REAL(adjtimex)(state);
}

time_t time(time_t *out) {
    time_t now = REAL(time)(NULL) + clock_offset_s();
    if (out)
        *out = now;
    return now;
}

/* MEDDLE_SLOWER multiplies a process's processor time, as on a slower board. */
int clock_gettime(clockid_t clock, struct timespec *time) {
    static __typeof__(&clock_gettime) real;
    real = real ? real : REAL(clock_gettime);
    int result = real(clock, time);
    if (result == 0 && clock == CLOCK_REALTIME)
        time->tv_sec += clock_offset_s();
    const char *slower = clock == CLOCK_PROCESS_CPUTIME_ID ? getenv("MEDDLE_SLOWER") : NULL;
    if (slower) {
        long long ns = (time->tv_sec * 1'000'000'000LL + time->tv_nsec) * strtol(slower, NULL, 10);
        *time = (struct timespec){(time_t)(ns / 1'000'000'000), (long)(ns % 1'000'000'000)};
    }
    return result;
}

void glUniform1f(GLint location, GLfloat value) {
    REAL(glUniform1f)(location, asked("bad-pixels") ? value * 3 : value);
}

const GLubyte *glGetString(GLenum name) {
    if (name == GL_RENDERER && asked("hardware"))
        return (const GLubyte *)"Pretend GPU";
    return REAL(glGetString)(name);
}

const char *eglQueryString(EGLDisplay display, EGLint name) {
    return name == EGL_EXTENSIONS && asked("no-extensions") ? ""
                                                            : REAL(eglQueryString)(display, name);
}

EGLBoolean eglInitialize(EGLDisplay display, EGLint *major, EGLint *minor) {
    wait_while_held("MEDDLE_HOLD_EGL");
    return !asked("no-egl") && REAL(eglInitialize)(display, major, minor);
}

static bool context_was_lost;

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    if (asked_once("long-frame"))
        sleep(12);
    if (asked_once("hiccup"))
        usleep(900000);
    if (asked("slow"))
        usleep(600000);
    if (asked("crawl"))
        usleep(170000);
    if (asked("sluggish"))
        usleep(40000);
    if (getenv("MEDDLE_FLIPS") && access("/tmp/busy", F_OK) == 0)
        usleep(14000);
    context_was_lost = asked_once("lose-context");
    return !context_was_lost && REAL(eglSwapBuffers)(display, surface);
}

EGLint eglGetError(void) {
    bool lost = context_was_lost;
    context_was_lost = false;
    return lost ? EGL_CONTEXT_LOST : REAL(eglGetError)();
}

int drmModeAtomicCommit(int fd, drmModeAtomicReq *const request, uint32_t flags, void *user_data) {
    if (asked_once("busy")) {
        errno = EBUSY;
        return -EBUSY;
    }
    if (asked_once("lose-event"))
        flags &= ~DRM_MODE_PAGE_FLIP_EVENT;
    return REAL(drmModeAtomicCommit)(fd, request, flags, user_data);
}
