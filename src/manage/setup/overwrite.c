#include "setup/overwrite.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/statfs.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/file.h"

#define USEFUL_MIN_BYTES 16384
#define USED_MAX_BYTES (1 << 20)
#define BLANK_LINE_BYTES 64
#define CUT_SHORT "\r\n(The rest does not fit in this file.)\r\n"
#define ADVICE "copy any file of 100 kB or more there, and give it this name"

static void fill(char *text, size_t size, FILE *input) {
    size_t at = 0, end = size - strlen(CUT_SHORT) - 1;
    int byte;
    while ((byte = getc(input)) != EOF && at < end) {
        if (byte == '\n')
            text[at++] = '\r';
        text[at++] = (char)byte;
    }
    for (const char *rest = byte == EOF ? "" : CUT_SHORT; *rest; rest++)
        text[at++] = *rest;
    for (size_t left; (left = size - at) > 0; at++)
        text[at] = (char)(left % BLANK_LINE_BYTES == 1   ? '\n'
                          : left % BLANK_LINE_BYTES == 2 ? '\r'
                                                         : ' ');
}

/* Writes whole blocks, as the unused end of the last block belongs to the file too. */
static bool write_blocks(int file_fd, int device_fd, const char *text, size_t size,
                         int block_bytes) {
    for (size_t at = 0; at < size; at += (size_t)block_bytes) {
        int block = (int)(at / (size_t)block_bytes);
        if (ioctl(file_fd, FIBMAP, &block) != 0)
            return false;
        errno = EIO; /* for a block that is not there, and for a short write */
        if (block <= 0 || pwrite(device_fd, text + at, (size_t)block_bytes,
                                 (off_t)block * block_bytes) != block_bytes)
            return false;
    }
    return fsync(device_fd) == 0;
}

static bool overwrite(int file_fd, const struct stat *info, int input_fd, struct error *err) {
    struct statfs system;
    int block_bytes;
    if (fstatfs(file_fd, &system) != 0 || system.f_type != MSDOS_SUPER_MAGIC ||
        ioctl(file_fd, FIGETBSZ, &block_bytes) != 0)
        return error_set(err, "it is not on a FAT drive");
    if (info->st_size < USEFUL_MIN_BYTES)
        return error_set(err, "it has been shortened, and the board cannot lengthen it; " ADVICE);
    char device[64];
    text_format(device, sizeof device, "/dev/block/%u:%u", major(info->st_dev),
                minor(info->st_dev));
    int device_fd = open(device, O_WRONLY | O_CLOEXEC);
    FILE *input = device_fd < 0 ? NULL : fdopen(input_fd, "r");
    size_t size = (size_t)MIN_OF(info->st_size, USED_MAX_BYTES);
    char *text = alloc_zeroed(size + (size_t)block_bytes, 1);
    if (input)
        fill(text, size, input);
    bool ok = (input && write_blocks(file_fd, device_fd, text, size, block_bytes)) ||
              error_system(err, errno, "it cannot be written; is the SD card locked or worn out");
    posix_fadvise(file_fd, 0, 0, POSIX_FADV_DONTNEED); /* the cached pages are now stale */
    if (input)
        fclose(input);
    free(text);
    file_close(&device_fd);
    return ok;
}

bool overwrite_in_place(const char *path, int input_fd, struct error *err) {
    struct stat info;
    int file_fd = file_open_regular(path, &info, err);
    if (file_fd < 0)
        return error_set(err, "%s is missing, and the board cannot make it; " ADVICE, path);
    bool ok = overwrite(file_fd, &info, input_fd, err) || error_prefix(err, "%s", path);
    file_close(&file_fd);
    return ok;
}
