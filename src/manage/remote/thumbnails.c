#include "remote/thumbnails.h"

#include <string.h>
#include <unistd.h>
#include <webp/encode.h>

#include "base/clock.h"
#include "base/path.h"
#include "remote/lock.h"
#include "store/durable.h"
#include "store/inspect.h"
#include "store/tree.h"

#define QUALITY 80
#define KEPT_MAX 20000 /* at this number, all finished thumbnails are dropped */
#define RETRY_AFTER_NS (60 * NS_PER_S)

struct job {
    uint64_t version;
    char *top, *path;
    bool is_done;
    struct problems problems;
    GPtrArray *sources; /* the paths of the other files that the import read */
    uint64_t sources_version, others_version;
    bool may_want_others;
    int64_t retry_ns; /* after a temporary failure */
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
    problems_clear(&job->problems);
    g_ptr_array_unref(job->sources);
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

static uint64_t version_of_sources(const GPtrArray *sources) {
    uint64_t version = 0;
    for (guint i = 0; i < sources->len; i++) {
        struct stat info;
        version = 31 * version + (stat(sources->pdata[i], &info) == 0 ? tree_version_of(&info) : 0);
    }
    return version;
}

static void note_sources(struct job *job, const struct asset *asset) {
    struct flat_source source;
    char own[PATH_MAX];
    path_on_disk(job->path, own);
    for (size_t at = 0; asset && flat_next_source(asset->file.sources, &at, &source);) {
        if (g_file_test(source.path, G_FILE_TEST_IS_DIR))
            job->may_want_others = true;
        else if (strcmp(source.path, own) != 0)
            g_ptr_array_add(job->sources, g_strdup(source.path));
    }
    job->sources_version = version_of_sources(job->sources);
    job->may_want_others |= job->problems.count > 0;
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
    job->is_done = true;
    if (!asset)
        problems_add(
            &job->problems,
            ABOUT(error_is_temporary(&err) ? PROBLEM_TEMPORARY : PROBLEM_UNPLAYABLE, job->path),
            "%s", err.text);
    else if (asset->notes.count > 0)
        problems_add(&job->problems, asset->notes.all[0].about, "%s", asset->notes.all[0].message);
    note_sources(job, asset);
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
    if (((struct job *)own)->is_done)
        unlink(path);
    return ((struct job *)own)->is_done;
}

static bool is_stale(const struct job *job, struct thumbnail_request wanted) {
    return job->is_done &&
           (clock_now_ns() >= job->retry_ns ||
            (job->may_want_others && job->others_version != wanted.others_version) ||
            job->sources_version != version_of_sources(job->sources));
}

/* Call it with the lock held. */
static void ask_for(struct thumbnails *thumbnails, struct thumbnail_request wanted) {
    struct job *job = g_hash_table_lookup(thumbnails->jobs, &wanted.version);
    if (!job && g_hash_table_size(thumbnails->jobs) >= KEPT_MAX)
        g_hash_table_foreach_remove(thumbnails->jobs, forget_if_done, thumbnails);
    if (!job || is_stale(job, wanted)) {
        job = g_new(struct job, 1);
        *job = (struct job){wanted.version, g_strdup(wanted.top), .path = g_strdup(wanted.path),
                            .sources = g_ptr_array_new_with_free_func(g_free),
                            .others_version = wanted.others_version};
        g_hash_table_replace(thumbnails->jobs, &job->version, job);
        g_thread_pool_push(thumbnails->worker, job, NULL);
    }
    if (wanted.is_urgent)
        g_thread_pool_move_to_front(thumbnails->worker, job);
}

struct thumbnail_state thumbnails_await(struct thumbnails *thumbnails,
                                        struct thumbnail_request wanted, int64_t until_ns,
                                        struct problems *problems) {
    LOCK_UNTIL_RETURN(&thumbnails->lock);
    ask_for(thumbnails, wanted);
    const struct job *job;
    while ((job = g_hash_table_lookup(thumbnails->jobs, &wanted.version)) && !job->is_done &&
           g_cond_wait_until(&thumbnails->news, &thumbnails->lock, until_ns / NS_PER_US))
        continue;
    job = g_hash_table_lookup(thumbnails->jobs, &wanted.version);
    if (!job || !job->is_done)
        return (struct thumbnail_state){false, wanted.version};
    problems_add_all(problems, &job->problems);
    return (struct thumbnail_state){true, wanted.version + job->sources_version};
}
