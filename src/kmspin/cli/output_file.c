#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/file.h"

/* Renaming over /dev/stdout, a pipe or a link would replace the name itself, instead of writing to
 * its target. */
bool output_file_write(const char *path, const void *bytes, size_t size, struct error *err) {
    struct stat info;
    bool exists = stat(path, &info) == 0;
    if (!exists || S_ISREG(info.st_mode)) {
        mode_t mask = umask(0);
        umask(mask);
        char target[PATH_MAX];
        return file_replace(realpath(path, target) ? target : path, bytes, size,
                            exists ? info.st_mode & 0777 : 0666 & ~mask, err);
    }
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && file_write_all(fd, bytes, size)) ||
              error_system(err, errno, "%s: cannot write it", path);
    file_close(&fd);
    return ok;
}
