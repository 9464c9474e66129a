/* Mesa 22 maps its cache's index as a sparse file. On a full disk, the first write to a page of the
 * index raises SIGBUS, at every start. So the file's blocks are allocated here first. If that
 * fails, the cache is switched off, which costs only the time to compile the shaders. */
#include "gpu/shader_cache.h"

#include <fcntl.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"

#define INDEX_BYTES (8 + 65536 * 20) /* a size, and a table of SHA-1 keys */
#define DISABLE "MESA_SHADER_CACHE_DISABLE"

static bool find_index(char out[PATH_MAX]) {
    static const char *const variables[] = {"MESA_SHADER_CACHE_DIR", "MESA_GLSL_CACHE_DIR",
                                            "XDG_CACHE_HOME"};
    for (int i = 0; i < COUNT_OF(variables); i++) {
        const char *folder = getenv(variables[i]);
        if (folder)
            return text_format(out, PATH_MAX, "%s/mesa_shader_cache/index", folder);
    }
    const struct passwd *user = getpwuid(getuid());
    return user && access(user->pw_dir, F_OK) == 0 &&
           text_format(out, PATH_MAX, "%s/.cache/mesa_shader_cache/index", user->pw_dir);
}

/* A copy-on-write file system needs new blocks for each write, whatever has been claimed. */
static bool has_free_space(int fd) {
    struct statvfs disk;
    return fstatvfs(fd, &disk) == 0 && (uint64_t)disk.f_bavail * disk.f_frsize >= INDEX_BYTES;
}

/* Skips a file that has its blocks already. On a file system without fallocate(), the C library
 * would write to every block again. */
static bool claim_blocks(int fd) {
    struct stat info;
    return (fstat(fd, &info) == 0 && info.st_size == INDEX_BYTES &&
            info.st_blocks * 512 >= INDEX_BYTES) ||
           posix_fallocate(fd, 0, INDEX_BYTES) == 0;
}

void shader_cache_prepare(void) {
    char path[PATH_MAX];
    if (getenv(DISABLE) || !find_index(path))
        return;
    file_make_folders_for(path);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (fd < 0 || !has_free_space(fd) || !claim_blocks(fd)) {
        log_debug("no disk space for %s, so shaders are not cached", path);
        setenv(DISABLE, "true", 1);
    }
    file_close(&fd);
}
