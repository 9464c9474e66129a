#include "loader/poster_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "loader/cache.h"

struct poster_job {
    pthread_t thread;
    char path[PATH_MAX];
    uint64_t key;
    struct image frame;
    struct flat_sources sources;
};

static void find_path(const char *connector, char out[PATH_MAX]) {
    cache_path(hash_text(hash_text(HASH_START, "poster"), connector), ".flat", out);
}

struct asset *poster_cache_load(const char *connector, uint64_t key) {
    char path[PATH_MAX];
    find_path(connector, path);
    struct asset *asset = cache_load(path, FLAT_POSTER, NULL);
    if (asset && asset->poster.header.key == key)
        return asset;
    asset_destroy(asset);
    return NULL;
}

static void free_inputs(struct poster_job *job) {
    free(job->frame.pixels);
    free((void *)job->sources.records);
}

static void *write_poster(void *context) {
    struct poster_job *job = context;
    struct flat_header header = {.kind = FLAT_POSTER, .sources_bytes = (uint32_t)job->sources.size};
    size_t frame_bytes = (size_t)job->frame.width_px * (size_t)job->frame.height_px * 4;
    uint8_t *bytes =
        malloc(sizeof header + sizeof(struct poster_header) + frame_bytes + job->sources.size);
    if (bytes) {
        header.body_bytes = poster_encode(&job->frame, job->key, bytes + sizeof header);
        size_t size = sizeof header + (size_t)header.body_bytes;
        memcpy(bytes, &header, sizeof header);
        memcpy(bytes + size, job->sources.records, job->sources.size);
        size += job->sources.size;
        flat_seal(bytes, size);
        struct error ignored; /* failing costs only a slower start */
        file_make_folders_for(job->path);
        /* A board is often switched off as soon as it shows the right picture. */
        (void)(file_replace(job->path, bytes, size, 0600, &ignored) &&
               file_sync_folder_of(job->path, &ignored));
    }
    free(bytes);
    free_inputs(job);
    return NULL;
}

struct poster_job *poster_cache_store(const char *connector, uint64_t key, struct image frame,
                                      struct flat_sources sources) {
    struct poster_job *job = alloc_zeroed(1, sizeof *job);
    *job = (struct poster_job){.key = key, .frame = frame, .sources = sources};
    find_path(connector, job->path);
    if (job->path[0] && pthread_create(&job->thread, NULL, write_poster, job) == 0)
        return job;
    free_inputs(job);
    free(job);
    return NULL;
}

void poster_cache_finish(struct poster_job *job) {
    if (job)
        pthread_join(job->thread, NULL);
    free(job);
}
