#include "import/caps.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#define MEMORY_MAX_BYTES (3072 * MEGABYTE)
/* The libraries, and one finished face with its levels. */
#define OVERHEAD_BYTES (56 * MEGABYTE)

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

/* A GL driver may have opened the card again without O_CLOEXEC. */
static void close_inherited(void) {
    DIR *folder = opendir("/proc/self/fd");
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        int fd = (int)strtol(entry->d_name, NULL, 10);
        if (fd > STDERR_FILENO && fd != dirfd(folder))
            close(fd);
    }
    if (folder)
        closedir(folder);
}

void caps_apply(void) {
    close_inherited();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL); /* kmspin blocks those that its event loop reads */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    setpriority(PRIO_PROCESS, 0, 10);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    /* If memory runs out after all, the kernel should take this process and not the screen. */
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
#ifndef __SANITIZE_ADDRESS__ /* its shadow memory would count */
    setrlimit(RLIMIT_DATA, &(struct rlimit){(rlim_t)cap_bytes, (rlim_t)cap_bytes});
#endif
}

bool caps_allow_memory(int64_t bytes, struct error *err) {
    if (bytes + OVERHEAD_BYTES <= cap_bytes)
        return true;
    return error_set(err,
                     "it needs about %d MB to decode, and the memory limit on this board is %d MB; "
                     "save a smaller copy",
                     (int)((bytes + OVERHEAD_BYTES) / MEGABYTE), (int)(cap_bytes / MEGABYTE));
}

bool caps_allow_picture(int64_t width_px, int64_t height_px, double bytes_per_pixel,
                        struct error *err) {
    double pixels = (double)width_px * (double)height_px;
    if (pixels > PICTURE_MAX_MEGAPIXELS * 1e6)
        return error_set(err, "%.0fx%.0f is over the limit of %d megapixels; save a smaller copy",
                         (double)width_px, (double)height_px, PICTURE_MAX_MEGAPIXELS);
    return caps_allow_memory((int64_t)(pixels * bytes_per_pixel), err);
}
