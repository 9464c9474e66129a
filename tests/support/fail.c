/* Preloaded to make one change to the disk fail. While the file that FAIL_PLAN names exists, each
 * such call is added to it as a line. Its first line is "N error", "N cut" or "N full". The Nth
 * call then fails with EIO, or ends the process, or is the first at which no byte can be written.
 */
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
    const char *path = getenv("FAIL_PLAN");
    FILE *plan = path && !strstr(program_invocation_name, "import") ? fopen(path, "r+e") : NULL;
    char line[64] = "", *how = line;
    if (!plan)
        return false;
    long chosen = fgets(line, sizeof line, plan) ? strtol(line, &how, 10) : 0;
    long count = 1;
    for (int c; (c = getc(plan)) != EOF;)
        count += c == '\n';
    fseek(plan, 0, SEEK_END);
    fprintf(plan, "%s\n", call);
    fclose(plan);
    if (strstr(how, "full")) {
        errno = ENOSPC;
        return count >= chosen && strcmp(call, "write") == 0;
    }
    if (count != chosen)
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

/* With FAIL_READ, no file can be read past that many bytes, as if its disk had been pulled out. */
ssize_t read(int fd, void *bytes, size_t size) {
    const char *most = getenv("FAIL_READ");
    if (!most || lseek(fd, 0, SEEK_CUR) < strtol(most, NULL, 10))
        return REAL(read)(fd, bytes, size);
    errno = EIO;
    return -1;
}

int fsync(int fd) {
    return should_fail("sync") ? -1 : REAL(fsync)(fd);
}

int rename(const char *from, const char *to) {
    return should_fail("rename") ? -1 : REAL(rename)(from, to);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags) {
    return should_fail("rename") ? -1 : REAL(renameat2)(from_folder, from, to_folder, to, flags);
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

static _Thread_local long long used_bytes;

static int count_file(const char *, const struct stat *info, int kind, struct FTW *) {
    used_bytes += kind == FTW_F ? info->st_size / (long long)info->st_nlink : 0;
    return 0;
}

/* With FAIL_DISK, each folder that is asked about is a disk of as many bytes as that file says. */
int statvfs(const char *restrict path, struct statvfs *restrict space) {
    char size[32] = "";
    FILE *file = getenv("FAIL_DISK") ? fopen(getenv("FAIL_DISK"), "re") : NULL;
    bool has_size = file && fgets(size, sizeof size, file);
    if (file)
        fclose(file);
    if (!has_size)
        return ((__typeof__(&statvfs))dlsym(RTLD_NEXT, "statvfs64"))(path, space);
    used_bytes = 0;
    nftw(path, count_file, 16, FTW_PHYS);
    *space = (struct statvfs){.f_frsize = 1,
                              .f_bavail = (fsblkcnt_t)(strtoll(size, NULL, 10) - used_bytes)};
    return 0;
}
