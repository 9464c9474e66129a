#include "update/drive.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/image.h"
#include "store/durable.h"

#define DRIVE "/boot/firmware"
#define MOUNT_FLAGS (MS_REMOUNT | MS_NOSUID | MS_NODEV | MS_NOEXEC | MS_NOATIME)

static bool has_made_writable;

char *drive_path(const char *name) {
    char top[PATH_MAX];
    return g_build_filename(image_path(DRIVE, top), name, NULL);
}

char *drive_read(const char *name) {
    g_autofree char *path = drive_path(name);
    size_t size;
    return file_read_text(path, 1 << 16, &size, &(struct error){0});
}

static bool make_writable(struct error *err) {
    char top[PATH_MAX];
    struct statvfs mounted = {0};
    statvfs(image_path(DRIVE, top), &mounted);
    if (!(mounted.f_flag & ST_RDONLY))
        return true;
    has_made_writable = mount(NULL, top, NULL, MOUNT_FLAGS, NULL) == 0;
    return has_made_writable || error_system(err, errno, "cannot write to the KMSPIN drive");
}

void drive_finish(void) {
    char top[PATH_MAX];
    if (has_made_writable)
        mount(NULL, image_path(DRIVE, top), NULL, MOUNT_FLAGS | MS_RDONLY, NULL);
    has_made_writable = false;
}

static bool fail_to_write(const char *path, struct error *err) {
    return error_system(err, errno, "cannot write %s", path);
}

/* Syncing a folder on FAT writes the allocation table and empties the disk's cache, and does not
 * write the sizes of the folder's files. The file stays empty until its own sync. */
static bool create(const char *path, const void *bytes, size_t size, struct error *err) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (!make_writable(err) || !durable_make_folder(folder, err))
        return false;
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    bool ok = fd >= 0 && fsync(fd) == 0 &&
              (size == 0 || fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, (off_t)size) == 0) &&
              file_sync_folder(folder, err) && file_write_all(fd, bytes, size) &&
              sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE | SYNC_FILE_RANGE_WAIT_AFTER) == 0 &&
              file_sync_folder(folder, err) && fsync(fd) == 0;
    ok = ok || fail_to_write(path, err);
    file_close(&fd);
    return ok;
}

static bool overwrite_sector(const char *path, const char *text, struct error *err) {
    if (!make_writable(err))
        return false;
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && file_write_all(fd, text, SECTOR_BYTES) && fsync(fd) == 0) ||
              fail_to_write(path, err);
    file_close(&fd);
    return ok;
}

bool drive_put(const char *name, const char *text, struct error *err) {
    g_autofree char *path = drive_path(name), *before = drive_read(name);
    if (g_strcmp0(before, text) == 0)
        return true;
    if (before && strlen(before) == SECTOR_BYTES && strlen(text) == SECTOR_BYTES)
        return overwrite_sector(path, text, err);
    return drive_remove(name, err) && create(path, text, strlen(text), err);
}

bool drive_copy(const char *from, const char *name, struct error *err) {
    g_autofree char *path = drive_path(name);
    g_autoptr(GMappedFile) file = g_mapped_file_new(from, FALSE, NULL);
    return file
               ? create(path, g_mapped_file_get_contents(file), g_mapped_file_get_length(file), err)
               : error_set(err, "cannot read %s", from);
}

/* The kernel frees a file's clusters only when its last descriptor is closed. */
bool drive_remove(const char *name, struct error *err) {
    g_autofree char *path = drive_path(name);
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return errno == ENOENT || error_system(err, errno, "cannot remove %s", path);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    bool ok = make_writable(err);
    for (const char *entry; ok && folder && (entry = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(name, entry, NULL);
        ok = drive_remove(inner, err);
    }
    ok = ok && (remove(path) == 0 || error_system(err, errno, "cannot remove %s", path)) &&
         file_sync_folder_of(path, err);
    file_close(&fd);
    return ok;
}
