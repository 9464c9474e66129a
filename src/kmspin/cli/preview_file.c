#include "cli/preview_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/output_file.h"
#include "flat/preview.h"
#include "helper/helper_job.h"

struct preview_file {
    const char *path;
    pid_t pid; /* 0 once it has ended */
    int frames_fd, result_fd;
};

static bool is_gif(const char *path) {
    return path_has_extension(path, ".gif");
}

bool path_is_preview(const char *path) {
    return is_gif(path) || path_has_extension(path, ".webp");
}

static bool spawn(struct preview_file *file, struct error *err) {
    char helper[PATH_MAX];
    int ends[2];
    if (!helper_find(helper, err))
        return false;
    file->result_fd = memfd_create("preview", MFD_CLOEXEC);
    if (file->result_fd < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return error_system(err, errno, "cannot start %s", helper);
    file->frames_fd = ends[1];
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, file->result_fd, STDOUT_FILENO);
    int code = posix_spawn(&file->pid, helper, &files, NULL,
                           (char *[]){helper, PREVIEW_ARGUMENT, NULL}, environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
    return code == 0 || error_system(err, code, "cannot start %s", helper);
}

struct preview_file *preview_file_start(const char *path, int width_px, int height_px,
                                        struct error *err) {
    struct preview_file *file = alloc_zeroed(1, sizeof *file);
    *file = (struct preview_file){path, 0, -1, -1};
    signal(SIGPIPE, SIG_IGN);
    if (!spawn(file, err)) {
        preview_file_abandon(file);
        return NULL;
    }
    struct preview_header header = {is_gif(path) ? PREVIEW_GIF : PREVIEW_WEBP, (uint32_t)width_px,
                                    (uint32_t)height_px};
    /* If this write fails, writing the first frame fails too, and that is reported. */
    file_write_all(file->frames_fd, &header, sizeof header);
    return file;
}

bool preview_file_add(struct preview_file *file, const struct image *frame, int duration_ms) {
    return file_write_all(file->frames_fd, &(uint32_t){(uint32_t)duration_ms}, sizeof(uint32_t)) &&
           file_write_all(file->frames_fd, frame->pixels,
                          (size_t)frame->width_px * (size_t)frame->height_px * 4);
}

static bool await_encoder(struct preview_file *file) {
    int status = -1;
    file_close(&file->frames_fd);
    while (file->pid && waitpid(file->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    file->pid = 0;
    return status == 0;
}

bool preview_file_finish(struct preview_file *file, struct error *err) {
    bool has_encoded = await_encoder(file);
    size_t size = (size_t)lseek(file->result_fd, 0, SEEK_END);
    void *bytes =
        has_encoded ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file->result_fd, 0) : MAP_FAILED;
    bool ok = bytes != MAP_FAILED ? output_file_write(file->path, bytes, size, err)
                                  : error_set(err, "%s: cannot encode it", file->path);
    if (bytes != MAP_FAILED)
        munmap(bytes, size);
    preview_file_abandon(file);
    return ok;
}

void preview_file_abandon(struct preview_file *file) {
    if (file->pid)
        kill(file->pid, SIGKILL);
    await_encoder(file);
    file_close(&file->result_fd);
    free(file);
}
