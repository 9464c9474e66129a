#include "store/durable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/file.h"

#define COPY_STEP_BYTES (1 << 18)

bool durable_make_folder(const char *path, struct error *err) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    g_autofree char *above = g_path_get_dirname(path);
    return durable_make_folder(above, err) &&
           (mkdir(path, 0755) == 0 ||
            error_system(err, errno, "cannot make the folder %s", path)) &&
           file_sync_folder(above, err);
}

static bool make_folder_for(const char *path, struct error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    return durable_make_folder(folder, err);
}

bool durable_write(const char *path, const void *bytes, size_t size, mode_t mode,
                   struct error *err) {
    return make_folder_for(path, err) && file_replace(path, bytes, size, mode, err) &&
           file_sync_folder_of(path, err);
}

bool durable_rename(const char *from, const char *to, struct error *err) {
    return make_folder_for(to, err) &&
           (rename(from, to) == 0 || error_system(err, errno, "cannot save %s", to)) &&
           file_sync_folder_of(to, err);
}

bool durable_sync_folders(const char *path, struct error *err) {
    DIR *listing = opendir(path);
    bool ok = true;
    for (const struct dirent *entry; ok && listing && (entry = readdir(listing));) {
        if (entry->d_type != DT_DIR || entry->d_name[0] == '.')
            continue;
        g_autofree char *inner = g_build_filename(path, entry->d_name, NULL);
        ok = durable_sync_folders(inner, err);
    }
    if (listing)
        closedir(listing);
    return ok && file_sync_folder(path, err);
}

bool durable_flush(int fd) {
    bool ok = fdatasync(fd) == 0;
    posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
    return ok;
}

static bool fail_to_read(const char *name, struct error *err) {
    error_set(err, "cannot read all of %s", name);
    err->code = EBADMSG;
    return false;
}

static bool pump(struct byte_stream from, int out, const struct progress_listener *progress,
                 struct digest_stream *digest, struct error *err) {
    g_autofree char *step = g_malloc(COPY_STEP_BYTES);
    int64_t done = 0, flushed = 0;
    for (ssize_t got; (got = from.read(from.context, step, COPY_STEP_BYTES)) != 0;) {
        if (got < 0 || done + got > from.bytes)
            return fail_to_read(from.name, err);
        done += got;
        digest_stream_add(digest, step, (size_t)got);
        bool is_due = done - flushed >= FLUSH_EVERY_BYTES;
        flushed = is_due ? done : flushed;
        if (out >= 0 &&
            (!file_write_all(out, step, (size_t)got) || (is_due && !durable_flush(out))))
            return error_system(err, errno, "cannot save a copy of %s", from.name);
        if (progress && !progress->add(progress->context, got))
            return error_system(err, ECANCELED, "cannot save a copy of %s", from.name);
    }
    return done == from.bytes || fail_to_read(from.name, err);
}

bool durable_save(struct byte_stream from, const char *to, const struct progress_listener *progress,
                  uint64_t *digest, struct error *err) {
    int out = to ? open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644) : -1;
    if (to && out < 0)
        return error_system(err, errno, "cannot save a copy of %s", from.name);
    struct digest_stream *stream = digest_stream_start();
    bool ok = pump(from, out, progress, stream, err) &&
              (!to || fsync(out) == 0 || error_system(err, errno, "cannot save %s", to));
    uint64_t hash = digest_stream_end(stream);
    if (ok && digest)
        *digest = hash;
    file_close(&out);
    return ok;
}

static ssize_t read_file(void *fd, void *out, size_t size) {
    return read(*(int *)fd, out, size);
}

bool durable_copy(const char *from, const char *to, int64_t bytes,
                  const struct progress_listener *progress, uint64_t *digest, struct error *err) {
    struct stat info;
    int in = file_open_regular(from, &info, err);
    if (in < 0)
        return fail_to_read(from, err);
    bool ok =
        durable_save((struct byte_stream){read_file, &in, bytes, from}, to, progress, digest, err);
    file_close(&in);
    return ok;
}

static int remove_one(const char *path, const struct stat *, int, struct FTW *) {
    (void)remove(path);
    return 0;
}

void durable_remove_all(const char *path) {
    nftw(path, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

bool durable_discard(const char *path, const char *bin, struct error *err) {
    g_autofree char *hidden = g_build_filename(bin, HIDDEN_PREFIX "discarded", NULL);
    durable_remove_all(hidden);
    if (rename(path, hidden) != 0)
        return error_system(err, errno, "cannot remove %s", path);
    if (!file_sync_folder_of(path, err)) {
        (void)rename(hidden, path);
        return false;
    }
    durable_remove_all(hidden);
    return true;
}
