/* Preloaded to make one change to the disk fail. While the file that FAIL_PLAN names exists, each
 * such call is added to it as a line. Its first line is "N error" or "N cut": the Nth call then
 * fails with EIO, or ends the process. */
#include <dlfcn.h>
#include <errno.h>
#include <ftw.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))
#define CUT_STATUS 86

static bool should_fail(const char *call) {
    static long count;
    const char *path = getenv("FAIL_PLAN");
    FILE *plan = path && !strstr(program_invocation_name, "import") ? fopen(path, "r+e") : NULL;
    char line[64] = "", *how = line;
    if (!plan)
        return false;
    long chosen = fgets(line, sizeof line, plan) ? strtol(line, &how, 10) : 0;
    fseek(plan, 0, SEEK_END);
    fprintf(plan, "%s\n", call);
    fclose(plan);
    if (++count != chosen)
        return false;
    if (strstr(how, "cut"))
        _exit(CUT_STATUS);
    errno = EIO;
    return true;
}

ssize_t write(int fd, const void *bytes, size_t size) {
    struct stat info;
    bool is_file = fd > STDERR_FILENO && fstat(fd, &info) == 0 && S_ISREG(info.st_mode);
    return is_file && should_fail("write") ? -1 : REAL(write)(fd, bytes, size);
}

int fsync(int fd) {
    return should_fail("sync") ? -1 : REAL(fsync)(fd);
}

/* The real one would wait for all that other tests have written. */
int syncfs(int fd) {
    (void)fd;
    return should_fail("sync") ? -1 : 0;
}

int rename(const char *from, const char *to) {
    return should_fail("rename") ? -1 : REAL(rename)(from, to);
}

int link(const char *from, const char *to) {
    return should_fail("link") ? -1 : REAL(link)(from, to);
}

int symlink(const char *target, const char *path) {
    return should_fail("link") ? -1 : REAL(symlink)(target, path);
}

int mkdir(const char *path, mode_t mode) {
    return should_fail("mkdir") ? -1 : REAL(mkdir)(path, mode);
}

static long long used_bytes;

static int count_file(const char *path, const struct stat *info, int kind, struct FTW *place) {
    (void)path, (void)place;
    used_bytes += kind == FTW_F ? info->st_size / (long long)info->st_nlink : 0;
    return 0;
}

/* With FAIL_DISK_BYTES, each folder that is asked about is a disk of that size. */
int statvfs(const char *restrict path, struct statvfs *restrict space) {
    const char *size = getenv("FAIL_DISK_BYTES");
    if (!size)
        return ((__typeof__(&statvfs))dlsym(RTLD_NEXT, "statvfs64"))(path, space);
    used_bytes = 0;
    nftw(path, count_file, 16, FTW_PHYS);
    *space = (struct statvfs){.f_frsize = 1,
                              .f_bavail = (fsblkcnt_t)(strtoll(size, NULL, 10) - used_bytes)};
    return 0;
}
