#include "remote/thumbnails.h"

#include <unistd.h>
#include <webp/encode.h>

#include "base/clock.h"
#include "base/file.h"
#include "remote/lock.h"
#include "store/durable.h"
#include "store/inspect.h"

#define QUALITY 80
#define KEPT_MAX 20000 /* and then it starts afresh */
#define RETRY_AFTER_NS (60 * NS_PER_S)

struct job {
    uint64_t version;
    char *top, *path;
    char *problem;    /* NULL until it is done */
    int64_t retry_ns; /* after a failure of the moment */
};

struct thumbnails {
    char *folder;
    GMutex lock;
    GCond news;
    GHashTable *jobs; /* by version */
    GThreadPool *worker;
};

static void free_job(void *memory) {
    struct job *job = memory;
    g_free(job->top);
    g_free(job->path);
    g_free(job->problem);
    g_free(job);
}

char *thumbnails_file(const struct thumbnails *thumbnails, uint64_t version) {
    return g_strdup_printf("%s/%" G_GINT64_MODIFIER "x.webp", thumbnails->folder, version);
}

static void save(const struct picture *picture, const char *path) {
    uint8_t *file = NULL;
    size_t size = WebPEncodeRGBA(picture->levels, picture->width_px, picture->height_px,
                                 4 * picture->width_px, QUALITY, &file);
    if (size > 0)
        g_file_set_contents_full(path, (char *)file, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600,
                                 NULL);
    WebPFree(file);
}

static void work(void *own, void *all) {
    struct job *job = own;
    struct thumbnails *thumbnails = all;
    struct error err;
    g_autoptr(asset_handle) asset = inspect_file(job->path, job->top, &err);
    g_autofree char *path = thumbnails_file(thumbnails, job->version);
    if (asset && asset->file.kind == FLAT_PICTURE)
        save(&asset->picture, path);
    LOCK_UNTIL_RETURN(&thumbnails->lock);
    job->problem = g_strdup(!asset ? err.text : asset->notes.count ? asset->notes.all[0].text : "");
    job->retry_ns = !asset && error_is_temporary(&err) ? clock_now_ns() + RETRY_AFTER_NS : NEVER_NS;
    g_cond_broadcast(&thumbnails->news);
}

struct thumbnails *thumbnails_create(const char *state) {
    struct thumbnails *thumbnails = g_new0(struct thumbnails, 1);
    thumbnails->folder = g_build_filename(state, "thumbnails", NULL);
    durable_remove_all(thumbnails->folder);
    g_mkdir_with_parents(thumbnails->folder, 0700);
    thumbnails->jobs = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_job);
    thumbnails->worker = g_thread_pool_new(work, thumbnails, 1, FALSE, NULL);
    return thumbnails;
}

void thumbnails_destroy(struct thumbnails *thumbnails) {
    g_thread_pool_free(thumbnails->worker, TRUE, TRUE);
    g_hash_table_unref(thumbnails->jobs);
    g_free(thumbnails->folder);
    g_free(thumbnails);
}

static gboolean forget_if_done(void *version, void *own, void *thumbnails) {
    g_autofree char *path = thumbnails_file(thumbnails, *(uint64_t *)version);
    if (((struct job *)own)->problem)
        unlink(path);
    return ((struct job *)own)->problem != NULL;
}

/* With the lock held. */
static void ask_for(struct thumbnails *thumbnails, struct thumbnail_wish wish) {
    struct job *job = g_hash_table_lookup(thumbnails->jobs, &wish.version);
    if (!job && g_hash_table_size(thumbnails->jobs) >= KEPT_MAX)
        g_hash_table_foreach_remove(thumbnails->jobs, forget_if_done, thumbnails);
    if (!job || (job->problem && clock_now_ns() >= job->retry_ns)) {
        job = g_new(struct job, 1);
        *job = (struct job){wish.version, g_strdup(wish.top), .path = g_strdup(wish.path)};
        g_hash_table_replace(thumbnails->jobs, &job->version, job);
        g_thread_pool_push(thumbnails->worker, job, NULL);
    }
    if (wish.is_urgent)
        g_thread_pool_move_to_front(thumbnails->worker, job);
}

char *thumbnails_await(struct thumbnails *thumbnails, struct thumbnail_wish wish,
                       int64_t until_ns) {
    LOCK_UNTIL_RETURN(&thumbnails->lock);
    ask_for(thumbnails, wish);
    const struct job *job;
    while ((job = g_hash_table_lookup(thumbnails->jobs, &wish.version)) && !job->problem &&
           g_cond_wait_until(&thumbnails->news, &thumbnails->lock, until_ns / NS_PER_US))
        continue;
    job = g_hash_table_lookup(thumbnails->jobs, &wish.version);
    return job ? g_strdup(job->problem) : NULL;
}
