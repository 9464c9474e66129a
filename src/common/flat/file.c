#include "flat/file.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"

#define CHECKSUM_BYTES sizeof(uint64_t)

/* The size of the source record at text, or 0 if it runs past the end. */
static size_t source_size(const char *text, size_t left) {
    size_t digest = sizeof(struct digest);
    const char *end = left > digest ? memchr(text + digest, '\0', left - digest) : NULL;
    return end ? (size_t)(end - text) + 1 : 0;
}

bool flat_parse(const void *bytes, size_t size, struct flat_file *file, struct error *err) {
    const struct flat_header *header = bytes;
    if (size < sizeof *header || memcmp(header->magic, FLAT_MAGIC, sizeof header->magic) != 0 ||
        header->version != FLAT_VERSION)
        return error_set(err, FLAT_OTHER_RELEASE);
    uint64_t tail = (uint64_t)header->sources_bytes + header->notes_bytes + header->remarks_bytes;
    if (header->body_bytes > size || sizeof *header + header->body_bytes + tail != size)
        return error_set(err, "the imported data has the wrong length");

    const char *body = (const char *)(header + 1), *sources = body + header->body_bytes;
    *file = (struct flat_file){.kind = header->kind,
                               .packing = header->packing,
                               .is_incomplete = header->is_incomplete,
                               .body = (const uint8_t *)body,
                               .body_bytes = (size_t)header->body_bytes,
                               .sources = {sources, header->sources_bytes},
                               .notes = sources + header->sources_bytes,
                               .notes_bytes = header->notes_bytes,
                               .remarks_bytes = header->remarks_bytes};
    file->remarks = file->notes + file->notes_bytes;
    for (size_t at = 0, step; at < file->sources.size; at += step)
        if ((step = source_size(sources + at, file->sources.size - at)) == 0)
            return error_set(err, "the imported data has a broken list of sources");
    if ((file->notes_bytes && file->notes[file->notes_bytes - 1] != '\0') ||
        (file->remarks_bytes && file->remarks[file->remarks_bytes - 1] != '\0'))
        return error_set(err, "the imported data has broken notes");
    return true;
}

void flat_seal(void *bytes, size_t size) {
    struct flat_header *header = bytes;
    memcpy(header->magic, FLAT_MAGIC, sizeof header->magic);
    header->version = FLAT_VERSION;
    header->checksum = digest_bytes((char *)bytes + CHECKSUM_BYTES, size - CHECKSUM_BYTES);
}

bool flat_is_intact(int fd, const atomic_bool *stop) {
    uint64_t checksum;
    return pread(fd, &checksum, sizeof checksum, 0) == sizeof checksum && checksum != 0 &&
           digest_rest(fd, CHECKSUM_BYTES, stop) == checksum;
}

bool flat_next_source(struct flat_sources sources, size_t *at, struct flat_source *source) {
    if (*at >= sources.size)
        return false;
    const char *record = sources.records + *at;
    *at += source_size(record, sources.size - *at);
    memcpy(&source->digest, record, sizeof source->digest);
    source->path = record + sizeof source->digest;
    return true;
}

bool flat_is_fresh(struct flat_sources sources, const atomic_bool *stop) {
    struct flat_source source;
    for (size_t at = 0; flat_next_source(sources, &at, &source);)
        if (digest_path(source.path, source.digest.start, stop).hash != source.digest.hash)
            return false;
    return true;
}

bool flat_source_has_other_size(const char *path, int64_t size) {
    char on_disk[PATH_MAX];
    struct stat info;
    path_on_disk(path, on_disk);
    return stat(on_disk, &info) != 0 || info.st_size != size;
}
