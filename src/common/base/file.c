#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <grp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int file_open_regular(const char *path, struct stat *info, struct error *err) {
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (fd < 0 || fstat(fd, info) != 0) {
        int code = errno;
        error_system(err, code, "%s: cannot open it", path);
        if (code == ENOENT || code == EACCES)
            text_append(err->text, sizeof err->text, "; %s",
                        code == ENOENT ? "check the name and the folder"
                                       : "make it and its folders readable for this user");
    } else if (!S_ISREG(info->st_mode)) {
        error_set(err, "%s: this is %s; name a file", path,
                  S_ISDIR(info->st_mode) ? "a folder" : "a device or pipe");
    } else {
        return fd;
    }
    file_close(&fd);
    return -1;
}

/* Checks the open file and not its path, so that a link cannot be swapped between the check and the
 * use. The kernel's name for an open file has no links in it, and still names the right folder if
 * the file has been replaced since. */
static bool open_file_is_within(int fd, const char *folder) {
    char link[32], inner[PATH_MAX] = "", outer[PATH_MAX];
    text_format(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, inner, sizeof inner - 1) > 0 && realpath(folder, outer) &&
           file_real_path_is_within(inner, outer);
}

int file_open_within(const char *path, const char *root, struct stat *info, struct error *err) {
    char file[PATH_MAX], folder[PATH_MAX];
    path_on_disk(path, file);
    path_on_disk(root, folder);
    int fd = file_open_regular(file, info, err);
    if (fd >= 0 && root[0] && !open_file_is_within(fd, folder)) {
        if (file_is_within(file, folder))
            error_temporary(err, "%s: it was replaced while it was being opened", path);
        else
            error_set(err, "%s: " OUTSIDE_CONTENT, path);
        file_close(&fd);
    }
    return fd;
}

char *file_read_text(const char *path, size_t max_bytes, size_t *size, struct error *err) {
    struct stat info;
    int fd = file_open_regular(path, &info, err);
    if (fd < 0)
        return NULL;
    char *text = alloc_zeroed(max_bytes + 2, 1);
    ssize_t got = 0;
    *size = 0;
    while (*size <= max_bytes && (got = read(fd, text + *size, max_bytes + 1 - *size)) > 0)
        *size += (size_t)got;
    if (got < 0)
        error_system(err, errno, "%s: cannot read it", path);
    else if (*size > max_bytes)
        error_set(err, "%s: over the limit of %zu kB; is this the right file?", path,
                  max_bytes / 1024);
    close(fd);
    if (got >= 0 && *size <= max_bytes)
        return text;
    free(text);
    return NULL;
}

bool file_write_all(int fd, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t wrote = write(fd, (const char *)bytes + done, size - done);
        if (wrote < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX_OF(wrote, 0);
    }
    return true;
}

bool file_replace(const char *path, const void *bytes, size_t size, mode_t mode,
                  struct error *err) {
    char folder[PATH_MAX], partial[PATH_MAX + 32];
    path_folder(path, folder);
    text_format(partial, sizeof partial, "%s/.kmspin-XXXXXX", folder);
    int fd = mkostemp(partial, O_CLOEXEC);
    if (fd < 0)
        return error_system(err, errno, "%s: cannot write it", path);

    /* FAT has no permissions and may refuse, which is no reason to fail. */
    (void)fchmod(fd, mode);

    bool ok = file_write_all(fd, bytes, size) && fsync(fd) == 0 && rename(partial, path) == 0;
    if (!ok) {
        error_system(err, errno, "%s: cannot write it", path);
        unlink(partial);
    }
    close(fd);
    return ok;
}

bool file_sync_folder(const char *path, struct error *err) {
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool ok = (fd >= 0 && fsync(fd) == 0) || error_system(err, errno, "cannot save %s", path);
    file_close(&fd);
    return ok;
}

void file_make_folders_for(const char *path) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    if (mkdir(folder, 0700) != 0 && errno == ENOENT && strcmp(folder, path) != 0) {
        file_make_folders_for(folder);
        mkdir(folder, 0700);
    }
}

void file_explain_denied(const char *path, const char *usual_group, char *out, size_t size) {
    struct stat node;
    bool is_there = stat(path, &node) == 0;
    const struct group *group = is_there ? getgrgid(node.st_gid) : NULL;
    if (is_there && (node.st_gid == 0 || !(node.st_mode & S_IWGRP)))
        text_format(out, size, "udev has yet to give it to the '%s' group", usual_group);
    else
        text_format(out, size, "add this user to the '%s' group",
                    group ? group->gr_name : usual_group);
}

bool file_is_same(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool file_is_within(const char *path, const char *folder) {
    char inner[PATH_MAX], outer[PATH_MAX];
    return realpath(path, inner) && realpath(folder, outer) &&
           file_real_path_is_within(inner, outer);
}

bool file_real_path_is_within(const char *real_path, const char *real_folder) {
    if (path_is_within(real_path, real_folder))
        return true;
    char path[PATH_MAX], card[PATH_MAX];
    for (const char *end = real_folder + strlen(real_folder); end > real_folder; end--) {
        int length = (int)(end - real_folder);
        if ((*end && *end != '/') ||
            !text_format(path, sizeof path, "%.*s" CARD_LINK_ENDING, length, real_folder) ||
            !realpath(path, card) || !path_is_within(real_path, card))
            continue;
        return text_format(path, sizeof path, "%.*s%s", length, real_folder,
                           real_path + strlen(card)) &&
               path_is_within(path, real_folder);
    }
    return false;
}

bool file_sync_folder_of(const char *path, struct error *err) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    return file_sync_folder(folder, err);
}

bool file_find_helper(const char *name, char out[PATH_MAX]) {
    char self[PATH_MAX] = "", folder[PATH_MAX];
    out[0] = '\0';
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return false;
    path_folder(self, folder);
    bool is_in_bin = strcmp(path_name(folder), "bin") == 0;
    bool is_in_libexec = fnmatch("*/libexec/kmspin", folder, 0) == 0;
    text_format(out, PATH_MAX, "%s/%s", folder, name);
    if (access(out, X_OK) != 0 && is_in_bin)
        text_format(out, PATH_MAX, "%s/../libexec/kmspin/%s", folder, name);
    char in_bin[PATH_MAX];
    text_format(in_bin, sizeof in_bin, "%s/../../bin/%s", folder, name);
    if (access(out, X_OK) != 0 && is_in_libexec && access(in_bin, X_OK) == 0)
        text_format(out, PATH_MAX, "%s", in_bin);
    return access(out, X_OK) == 0;
}

void file_release_pages(const void *start, size_t size) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), lead = (page - (uintptr_t)start % page) % page;
    if (size > lead + page)
        madvise((char *)start + lead, (size - lead) / page * page, MADV_DONTNEED);
}

void file_close(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
