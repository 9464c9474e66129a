#include "loader/workers.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "helper/helper_job.h"
#include "loader/cache.h"
#include "loader/shader_import.h"

#define STACK_BYTES ((size_t)512 * 1024)
#define NICENESS 10 /* which the helper inherits */

/* Only the job's thread uses the job until is_done is set. */
struct import_job {
    struct import_request *request;
    char cache[PATH_MAX];
    struct flat_sources previous; /* copied from the previous result; records is NULL for none */
    char **environment;           /* a copy, as the main thread may call setenv() */
    int wake_fd, tree_fd;
    struct import_outcome outcome;
    atomic_bool is_cancelled, is_done;

    pthread_t thread;
    bool has_thread;
    struct import_job *next_ended;
};

struct workers {
    struct watch *watch;
    int wake_fd;
    struct import_job *ended; /* finished or cancelled jobs whose threads are not yet joined */
};

/* This runs before the cache is consulted, so that a file that kmspin may no longer read is no
 * longer shown. */
static bool check_subject(const struct import_request *request, int64_t *size, struct error *err) {
    if (!import_request_names_path(request) || request->kind == IMPORT_CATALOG)
        return true;
    struct stat info;
    int fd = file_open_within(request->subject, request->root, &info, err);
    if (fd < 0)
        return false;
    *size = info.st_size;
    return close(fd) == 0;
}

/* A folder is always listed afresh. */
static struct asset *load_cached(struct import_job *job) {
    if (job->request->kind == IMPORT_CATALOG)
        return NULL;
    return cache_load(job->cache, import_request_result(job->request), &job->is_cancelled);
}

static struct asset *run_helper(struct import_job *job, const struct helper_job *work,
                                struct error *err) {
    const struct import_request *request = job->request;
    const char *subject = import_request_title(request);
    log_debug("%s %s", import_request_result(request) == FLAT_CATALOG ? "listing" : "importing",
              subject);
    int fd = helper_run(work, err);
    struct asset *asset = NULL;
    /* Prefer the cached copy, because the kernel can drop its pages. The memfd stays in
     * memory. */
    if (fd >= 0 && !(asset = load_cached(job)))
        asset = asset_map(fd, import_request_result(request), err);
    file_close(&fd);
    return asset;
}

static struct asset *load(struct import_job *job, int64_t size, struct error *err) {
    const struct helper_job work = {job->request, job->cache, size, job->environment,
                                    &job->is_cancelled};
    struct asset *asset;
    if (import_request_is_for_shader(job->request))
        asset = shader_import(&work, err);
    else if (!(asset = load_cached(job)))
        asset = run_helper(job, &work, err);
    if (!asset)
        error_prefix(err, "%s", import_request_title(job->request));
    return asset;
}

static void import(struct import_job *job) {
    struct import_outcome *outcome = &job->outcome;
    int64_t size = 0;
    if (job->tree_fd >= 0)
        watch_tree(job->tree_fd, job->request->subject, &job->is_cancelled);
    if (!check_subject(job->request, &size, &outcome->error))
        return;
    if (job->previous.records && flat_is_fresh(job->previous, &job->is_cancelled))
        outcome->kind = IMPORT_UNCHANGED;
    else if ((outcome->asset = load(job, size, &outcome->error)))
        outcome->kind = IMPORT_DONE;
}

static void end(struct import_job *job) {
    file_close(&job->tree_fd);
    job->is_done = true;
    eventfd_write(job->wake_fd, 1);
}

static void *work(void *job) {
    setpriority(PRIO_PROCESS, 0, NICENESS); /* on Linux, for this thread alone */
    import(job);
    end(job);
    return NULL;
}

static void *copy_of(const void *bytes, size_t size) {
    return memcpy(alloc_zeroed(size, 1), bytes, size);
}

static char **copy_environment(void) {
    size_t count = 1;
    while (environ[count - 1])
        count++;
    return copy_of(environ, count * sizeof *environ);
}

static struct import_job *start(void *context, const struct import_request *request,
                                const struct asset *previous) {
    struct workers *workers = context;
    struct import_job *job = alloc_zeroed(1, sizeof *job);
    bool is_catalog = request->kind == IMPORT_CATALOG;
    job->request = import_request_copy(request);
    job->environment = copy_environment();
    job->wake_fd = workers->wake_fd;
    job->tree_fd = is_catalog && workers->watch ? watch_share_tree(workers->watch) : -1;
    job->outcome.kind = IMPORT_FAILED;
    if (previous)
        job->previous = (struct flat_sources){
            copy_of(previous->file.sources.records, previous->file.sources.size),
            previous->file.sources.size};
    cache_path(cache_key(import_request_hash(request), request->subject), ".flat", job->cache);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    int code = pthread_create(&job->thread, &attributes, work, job);
    pthread_attr_destroy(&attributes);
    job->has_thread = code == 0;
    if (!job->has_thread) {
        error_system(&job->outcome.error, code, "%s: cannot start to load it",
                     import_request_title(request));
        end(job);
    }
    return job;
}

static void cancel(void *context, struct import_job *job) {
    struct workers *workers = context;
    job->is_cancelled = true;
    job->next_ended = workers->ended;
    workers->ended = job;
}

static bool finish(void *context, struct import_job *job, struct import_outcome *outcome) {
    if (!job->is_done)
        return false;
    *outcome = job->outcome;
    job->outcome.asset = NULL;
    cancel(context, job);
    return true;
}

/* A thread of low priority may be slow to exit, so only workers_destroy() waits for threads. */
static void free_ended(struct workers *workers, bool may_wait) {
    for (struct import_job **link = &workers->ended, *job; (job = *link);) {
        if (job->has_thread && may_wait) {
            pthread_join(job->thread, NULL);
        } else if (job->has_thread && pthread_tryjoin_np(job->thread, NULL) == EBUSY) {
            link = &job->next_ended;
            continue;
        }
        *link = job->next_ended;
        asset_destroy(job->outcome.asset);
        free((void *)job->previous.records);
        free((void *)job->environment);
        free(job->request);
        free(job);
    }
}

struct workers *workers_create(struct watch *watch) {
    struct workers *workers = alloc_zeroed(1, sizeof *workers);
    workers->watch = watch;
    workers->wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return workers;
}

void workers_destroy(struct workers *workers) {
    if (!workers)
        return;
    free_ended(workers, true);
    file_close(&workers->wake_fd);
    free(workers);
}

struct importer workers_importer(struct workers *workers) {
    return (struct importer){workers, start, finish, cancel};
}

int workers_fd(const struct workers *workers) {
    return workers->wake_fd;
}

void workers_read(struct workers *workers) {
    eventfd_read(workers->wake_fd, &(eventfd_t){0});
    free_ended(workers, false);
}
