#include "store/durable.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"

#define COPY_STEP_BYTES (1 << 18)

bool durable_sync_folder(const char *path, struct error *err) {
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (fd >= 0 && fsync(fd) == 0) || error_system(err, errno, "cannot save %s", path);
    file_close(&fd);
    return ok;
}

static bool sync_folder_of(const char *path, struct error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    return durable_sync_folder(folder, err);
}

bool durable_make_folder(const char *path, struct error *err) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    g_autofree char *above = g_path_get_dirname(path);
    return durable_make_folder(above, err) &&
           (mkdir(path, 0755) == 0 ||
            error_system(err, errno, "cannot make the folder %s", path)) &&
           durable_sync_folder(above, err);
}

static bool make_folder_for(const char *path, struct error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    return durable_make_folder(folder, err);
}

bool durable_write(const char *path, const void *bytes, size_t size, mode_t mode,
                   struct error *err) {
    return make_folder_for(path, err) && file_replace(path, bytes, size, mode, err) &&
           sync_folder_of(path, err);
}

bool durable_rename(const char *from, const char *to, struct error *err) {
    return make_folder_for(to, err) &&
           (rename(from, to) == 0 || error_system(err, errno, "cannot save %s", to)) &&
           sync_folder_of(to, err);
}

bool durable_move(const char *from, const char *to, struct error *err) {
    struct stat info;
    if (durable_rename(from, to, err))
        return true;
    if (err->code != EXDEV || stat(from, &info) != 0)
        return false;
    g_autofree char *folder = g_path_get_dirname(to);
    g_autofree char *partial = g_build_filename(folder, HIDDEN_PREFIX "moving", NULL);
    unlink(partial);
    bool ok = durable_copy(from, partial, info.st_size, NULL, NULL, err) &&
              durable_rename(partial, to, err) &&
              (unlink(from) == 0 || error_system(err, errno, "cannot remove %s", from)) &&
              sync_folder_of(from, err);
    unlink(partial);
    return ok;
}

bool durable_flush(int fd) {
    bool ok = fdatasync(fd) == 0;
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    return ok;
}

bool durable_copy(const char *from, const char *to, int64_t bytes, copy_progress *progress,
                  void *context, struct error *err) {
    struct stat info;
    int in = file_open_regular(from, &info, err);
    if (in < 0)
        return false;
    int out = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    g_autofree char *step = alloc_zeroed(COPY_STEP_BYTES, 1);
    bool has_written = out >= 0;
    ssize_t got = 0;
    int64_t done = 0;
    while (has_written && (got = read(in, step, COPY_STEP_BYTES)) > 0) {
        done += got;
        has_written = file_write_all(out, step, (size_t)got) &&
                      (done % FLUSH_EVERY_BYTES != 0 || durable_flush(out));
        if (progress && has_written)
            progress(context, got);
    }
    bool ok = false;
    if (has_written && (got < 0 || done != bytes))
        error_system(err, got < 0 ? errno : EIO, "cannot read %s", from);
    else
        ok = (has_written && fsync(out) == 0) || error_system(err, errno, "cannot save %s", to);
    file_close(&in);
    file_close(&out);
    return ok;
}

static int remove_one(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)info, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void durable_remove_all(const char *path) {
    nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}
