#include "base/digest.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/file.h"

#define CHUNK_BYTES ((size_t)64 * 1024)
#define END_BYTES (INT64_C(512) * 1024)

uint64_t digest_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

struct digest_stream *digest_stream_start(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state)
        XXH3_64bits_reset(state);
    return (struct digest_stream *)state;
}

void digest_stream_add(struct digest_stream *stream, const void *bytes, size_t size) {
    if (stream)
        XXH3_64bits_update((XXH3_state_t *)stream, bytes, size);
}

uint64_t digest_stream_end(struct digest_stream *stream) {
    uint64_t hash = stream ? XXH3_64bits_digest((XXH3_state_t *)stream) : 0;
    XXH3_freeState((XXH3_state_t *)stream);
    return hash;
}

/* Uses pread() and not a mapping, in which a bad sector would raise SIGBUS. */
uint64_t digest_rest(int fd, int64_t offset, const atomic_bool *stop) {
    struct digest_stream *stream = digest_stream_start();
    void *chunk = malloc(CHUNK_BYTES);
    ssize_t got = -1;
    for (; chunk && !(stop && *stop) && (got = pread(fd, chunk, CHUNK_BYTES, offset)) > 0;
         offset += got)
        digest_stream_add(stream, chunk, (size_t)got);
    free(chunk);
    uint64_t hash = digest_stream_end(stream);
    return got == 0 ? hash : 0;
}

int64_t digest_cost_bytes(struct digest digest) {
    return digest.start == DIGEST_ENDS ? MIN_OF(digest.size, 2 * END_BYTES)
                                       : digest.size - digest.start;
}

static uint64_t digest_ends(int fd, int64_t size, const atomic_bool *stop) {
    if (size <= 2 * END_BYTES)
        return digest_rest(fd, 0, stop);
    void *head = malloc(END_BYTES);
    bool has_head = head && pread(fd, head, END_BYTES, 0) == END_BYTES;
    const uint64_t parts[] = {has_head ? digest_bytes(head, END_BYTES) : 0,
                              digest_rest(fd, size - END_BYTES, stop), (uint64_t)size};
    free(head);
    return parts[0] && parts[1] ? digest_bytes(parts, sizeof parts) : 0;
}

/* A sum, as the order of a folder's entries means nothing. */
static uint64_t digest_folder(DIR *folder) {
    uint64_t sum = 1;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct stat info;
        if (entry->d_name[0] == '.' || fstatat(dirfd(folder), entry->d_name, &info, 0) != 0)
            continue;
        uint64_t facts[] = {hash_text(HASH_START, entry->d_name),
                            S_ISREG(info.st_mode) ? (uint64_t)info.st_size : UINT64_MAX};
        sum += digest_bytes(facts, sizeof facts);
    }
    return sum;
}

struct digest digest_path(const char *path, int64_t start, const atomic_bool *stop) {
    struct digest digest = {.start = start};
    DIR *folder = opendir(path);
    if (folder) {
        digest.hash = digest_folder(folder);
        closedir(folder);
        return digest;
    }
    struct stat info;
    struct error ignored;
    int fd = file_open_regular(path, &info, &ignored);
    if (fd >= 0)
        digest = (struct digest){start == DIGEST_ENDS ? digest_ends(fd, info.st_size, stop)
                                                      : digest_rest(fd, start, stop),
                                 info.st_size, start};
    file_close(&fd);
    return digest;
}
