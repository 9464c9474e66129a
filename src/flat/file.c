#include "flat/file.h"

#include <string.h>

/* The size of the source record at text, or 0 if it runs past the end. */
static size_t source_size(const char *text, size_t left) {
    size_t stamp = sizeof(uint64_t);
    const char *end = left > stamp ? memchr(text + stamp, '\0', left - stamp) : NULL;
    return end ? (size_t)(end - text) + 1 : 0;
}

bool flat_parse(const void *bytes, size_t size, struct flat_file *file, struct error *err) {
    const struct flat_header *header = bytes;
    if (size < sizeof *header || memcmp(header->magic, FLAT_MAGIC, sizeof header->magic) != 0 ||
        header->version != FLAT_VERSION)
        return error_set(err, "kmspin-import is from another release; install both together");
    uint64_t tail = (uint64_t)header->sources_bytes + header->notes_bytes;
    if (header->body_bytes > size || sizeof *header + header->body_bytes + tail != size)
        return error_set(err, "the imported data has the wrong length");

    *file = (struct flat_file){.kind = header->kind,
                               .body = (const uint8_t *)(header + 1),
                               .body_bytes = (size_t)header->body_bytes,
                               .sources_bytes = header->sources_bytes,
                               .notes_bytes = header->notes_bytes};
    file->sources = (const char *)file->body + file->body_bytes;
    file->notes = file->sources + file->sources_bytes;

    for (size_t at = 0, step; at < file->sources_bytes; at += step)
        if ((step = source_size(file->sources + at, file->sources_bytes - at)) == 0)
            return error_set(err, "the imported data has a broken list of sources");
    if (file->notes_bytes && file->notes[file->notes_bytes - 1] != '\0')
        return error_set(err, "the imported data has broken notes");
    return true;
}

uint64_t flat_stamp(const char *path) {
    struct stat info;
    if (stat(path, &info) != 0)
        return 0;
    /* No inode number: FAT makes up new ones at each mount. */
    int64_t facts[] = {info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec, info.st_ctim.tv_sec,
                       info.st_ctim.tv_nsec};
    return hash_bytes(HASH_START, facts, sizeof facts) | 1;
}

const char *flat_next_source(const struct flat_file *file, size_t *at) {
    if (*at >= file->sources_bytes)
        return NULL;
    const char *record = file->sources + *at;
    *at += source_size(record, file->sources_bytes - *at);
    return record + sizeof(uint64_t);
}

bool flat_is_fresh(const struct flat_file *file) {
    size_t at = 0;
    for (const char *path; (path = flat_next_source(file, &at));) {
        uint64_t stamp;
        memcpy(&stamp, path - sizeof stamp, sizeof stamp);
        if (flat_stamp(path) != stamp)
            return false;
    }
    return true;
}
