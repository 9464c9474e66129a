#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

/* Such a name is a link to whatever the shell has opened, which may be a regular file. */
static bool names_descriptor(const char *path) {
    return strcmp(path, "/dev/stdout") == 0 || path_is_within(path, "/dev/fd") ||
           path_is_within(path, "/proc/self/fd");
}

bool output_file_may_write(const char *path, const char *extensions) {
    struct stat info;
    if (stat(path, &info) != 0 || names_descriptor(path))
        return true;
    if (!S_ISREG(info.st_mode))
        return !S_ISDIR(info.st_mode);
    char target[PATH_MAX];
    return path_has_extension(realpath(path, target) ? target : path, extensions);
}

/* Renaming over /dev/stdout, a pipe or a link would replace the name itself, instead of writing to
 * its target. */
bool output_file_write(const char *path, const void *bytes, size_t size, struct error *err) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    char target[PATH_MAX];
    bool has_name = realpath(path, target); /* a descriptor's file may have none */
    if (!exists || (S_ISREG(info.st_mode) && has_name)) {
        mode_t mask = umask(0);
        umask(mask);
        return file_replace(has_name ? target : path, bytes, size,
                            exists ? info.st_mode & 0777 : 0666 & ~mask, err);
    }
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && file_write_all(fd, bytes, size)) ||
              error_system(err, errno, "%s: cannot write it", path);
    file_close(&fd);
    return ok;
}
