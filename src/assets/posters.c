#include "assets/posters.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "assets/cache.h"
#include "base/file.h"

struct poster_job {
    pthread_t thread;
    char path[PATH_MAX];
    uint64_t key;
    struct image frame;
    char *sources;
    size_t sources_bytes;
};

static bool find_path(const char *connector, char out[PATH_MAX]) {
    return cache_path(hash_text(hash_text(HASH_START, "poster"), connector), out);
}

struct asset *posters_load(const char *connector, uint64_t key) {
    char path[PATH_MAX];
    struct asset *asset = find_path(connector, path) ? cache_load(path, FLAT_POSTER) : NULL;
    if (asset && asset->poster.header.key == key)
        return asset;
    asset_destroy(asset);
    return NULL;
}

static void *write_poster(void *context) {
    struct poster_job *job = context;
    struct flat_header header = {FLAT_MAGIC, FLAT_VERSION, FLAT_POSTER,
                                 .sources_bytes = (uint32_t)job->sources_bytes};
    size_t frame_bytes = (size_t)job->frame.width_px * (size_t)job->frame.height_px * 4;
    uint8_t *bytes =
        malloc(sizeof header + sizeof(struct poster_header) + frame_bytes + job->sources_bytes);
    if (bytes) {
        header.body_bytes = poster_encode(&job->frame, job->key, bytes + sizeof header);
        size_t size = sizeof header + (size_t)header.body_bytes;
        memcpy(bytes, &header, sizeof header);
        memcpy(bytes + size, job->sources, job->sources_bytes);
        struct error ignored; /* failing costs only a slower start */
        file_make_folders_for(job->path);
        file_replace(job->path, bytes, size + job->sources_bytes, 0600, &ignored);
    }
    free(bytes);
    free(job->frame.pixels);
    free(job->sources);
    return NULL;
}

struct poster_job *posters_store(const char *connector, uint64_t key, struct image frame,
                                 const struct library *library) {
    struct poster_job *job = alloc_zeroed(1, sizeof *job);
    *job = (struct poster_job){.key = key, .frame = frame};
    job->sources = library_copy_sources(library, &job->sources_bytes);
    if (find_path(connector, job->path) &&
        pthread_create(&job->thread, NULL, write_poster, job) == 0)
        return job;
    free(frame.pixels);
    free(job->sources);
    free(job);
    return NULL;
}

void posters_finish(struct poster_job *job) {
    if (job)
        pthread_join(job->thread, NULL);
    free(job);
}
