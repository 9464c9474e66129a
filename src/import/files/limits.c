#include "files/limits.h"

#include <dirent.h>
#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sysexits.h>
#include <unistd.h>

#define MEMORY_MAX_BYTES (3072 * MEGABYTE)
/* The memory for the libraries, and for one finished face with its mipmaps. */
#define OVERHEAD_BYTES (56 * MEGABYTE)

#define NO_MEMORY                                                                                  \
    "there is not enough memory for it at the moment; if this keeps happening, save a smaller "    \
    "copy"

static int64_t cap_bytes = MEMORY_MAX_BYTES;

/* sysinfo() leaves out the page cache, which is most of a board's free memory. */
static int64_t available_bytes(void) {
    int64_t bytes = MEMORY_MAX_BYTES;
    FILE *file = fopen("/proc/meminfo", "re");
    for (char line[128]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, "MemAvailable:", 13) == 0)
            bytes = strtoll(line + 13, NULL, 10) * 1024;
    if (file)
        fclose(file);
    return bytes;
}

/* A GL driver in kmspin may have reopened the graphics device without O_CLOEXEC. */
static void close_inherited(int last_kept_fd) {
    DIR *folder = opendir("/proc/self/fd");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > last_kept_fd && fd != dirfd(folder))
            close(fd);
    }
    if (folder)
        closedir(folder);
}

static void exit_for_memory(void) {
    static const char line[] = "\n" NO_MEMORY "\n";
    _exit(write(STDERR_FILENO, line, sizeof line - 1) < 0 ? 1 : EX_TEMPFAIL);
}

/* When an allocation fails, GLib logs an error and traps, and C++ and Rust libraries abort. */
static void on_glib_error(const char *domain, GLogLevelFlags level, const char *message,
                          void *unused) {
    if (strstr(message, "failed to allocate"))
        exit_for_memory();
    g_log_default_handler(domain, level, message, unused);
}

static void on_abort(int) {
    if (errno == ENOMEM)
        exit_for_memory();
}

void limits_apply(int last_kept_fd) {
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_glib_error, NULL);
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort}, NULL);
    close_inherited(last_kept_fd);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL); /* kmspin blocks the signals that it reads */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    /* If memory runs out despite the cap, the OOM killer should choose this process and not
     * kmspin. */
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (score) {
        fputs("1000", score);
        fclose(score);
    }

    int64_t spare = available_bytes() / 4 * 3;
    cap_bytes = MIN_OF(cap_bytes, spare);
    struct rlimit data;
    if (getrlimit(RLIMIT_DATA, &data) == 0 && data.rlim_cur < (rlim_t)cap_bytes)
        cap_bytes = (int64_t)data.rlim_cur;
#ifndef __SANITIZE_ADDRESS__ /* its shadow memory would count toward the cap */
    setrlimit(RLIMIT_DATA, &(struct rlimit){(rlim_t)cap_bytes, (rlim_t)cap_bytes});
#endif
}

bool limits_allow_memory(int64_t bytes, struct error *err) {
    if (bytes + OVERHEAD_BYTES <= cap_bytes)
        return true;
    int needed_mb = (int)((bytes + OVERHEAD_BYTES) / MEGABYTE);
    if (bytes + OVERHEAD_BYTES > MEMORY_MAX_BYTES)
        return error_set(err,
                         "it needs about %d MB to decode, which is over the memory limit of %d MB; "
                         "save a smaller copy",
                         needed_mb, (int)(MEMORY_MAX_BYTES / MEGABYTE));
    return error_temporary(err,
                           "it needs about %d MB to decode, and the memory limit on this board is "
                           "%d MB at the moment; if this keeps happening, save a smaller copy",
                           needed_mb, (int)(cap_bytes / MEGABYTE));
}

bool limits_no_memory(struct error *err) {
    return error_temporary(err, NO_MEMORY);
}

bool limits_damaged(const char *detail, const char *advice, struct error *err) {
    return errno == ENOMEM ? limits_no_memory(err)
                           : error_set(err, "the file is damaged (%s); %s", detail, advice);
}

bool limits_allow_picture(int64_t width_px, int64_t height_px, double bytes_per_pixel,
                          struct error *err) {
    double pixels = (double)width_px * (double)height_px;
    if (pixels > PICTURE_MAX_MEGAPIXELS * 1e6)
        return error_set(err, "%.0fx%.0f is over the limit of %d megapixels; save a smaller copy",
                         (double)width_px, (double)height_px, PICTURE_MAX_MEGAPIXELS);
    return limits_allow_memory((int64_t)(pixels * bytes_per_pixel), err);
}
