#include "base/zip_end.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static uint64_t little_endian(const uint8_t *at, int size) {
    uint64_t value = 0;
    while (size-- > 0)
        value = value << 8 | at[size];
    return value;
}

bool zip_find_directory(const uint8_t *tail, size_t size, struct zip_directory *directory) {
    enum {
        END_BYTES = 22,
        END64_BYTES = 56 + 20
    };
    for (size_t end = size; end >= END_BYTES; end--) {
        size_t at = end - END_BYTES;
        if (memcmp(tail + at, "PK\5\6", 4) != 0)
            continue;
        *directory = (struct zip_directory){little_endian(tail + at + 12, 4), (int64_t)at};
        if (at >= END64_BYTES && memcmp(tail + at - END64_BYTES, "PK\6\6", 4) == 0)
            *directory = (struct zip_directory){little_endian(tail + at - END64_BYTES + 40, 8),
                                                (int64_t)(at - END64_BYTES)};
        return true;
    }
    return false;
}

bool zip_read_directory(int fd, int64_t size, struct zip_directory *directory) {
    int64_t start = MAX_OF(size - ZIP_TAIL_BYTES, 0);
    uint8_t *tail = alloc_zeroed(ZIP_TAIL_BYTES, 1);
    ssize_t got = pread(fd, tail, ZIP_TAIL_BYTES, start);
    bool is_found = got > 0 && zip_find_directory(tail, (size_t)got, directory);
    if (is_found)
        directory->end += start;
    free(tail);
    return is_found;
}

int64_t zip_directory_start(int fd, int64_t size) {
    struct zip_directory directory;
    bool is_zip =
        zip_read_directory(fd, size, &directory) && directory.bytes <= ZIP_DIRECTORY_MAX_BYTES;
    return MAX_OF(is_zip ? directory.end - (int64_t)directory.bytes : size - ZIP_TAIL_BYTES, 0);
}
