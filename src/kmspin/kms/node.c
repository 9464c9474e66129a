#include "kms/node.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"

int kms_node_list(char paths[KMS_DEVICES_MAX][KMS_PATH_SIZE]) {
    glob_t found = {0};
    glob("/dev/dri/card*", 0, NULL, &found);
    int count = (int)MIN_OF(found.gl_pathc, KMS_DEVICES_MAX);
    for (int i = 0; i < count; i++)
        text_format(paths[i], KMS_PATH_SIZE, "%s", found.gl_pathv[i]);
    globfree(&found);
    return count;
}

int kms_node_open(const char *path) {
    return open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

void kms_node_close(int fd) {
    close(fd);
}

void *kms_node_map(int fd, uint64_t offset, size_t size) {
    void *map = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    return map == MAP_FAILED ? NULL : map;
}

bool kms_node_control(int fd, unsigned request, void *argument) {
    return ioctl(fd, request, argument) == 0;
}

bool kms_node_is(int fd, const char *path) {
    struct stat opened, named;
    return fstat(fd, &opened) == 0 && stat(path, &named) == 0 && opened.st_rdev == named.st_rdev;
}
