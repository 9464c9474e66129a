#include "remote/pictures/thumbnails.h"

#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "remote/lock.h"
#include "remote/pictures/shelf.h"
#include "remote/pictures/webp.h"
#include "store/tree.h"

#define KEPT_MAX 20000 /* at this number, all finished jobs are forgotten */
#define SAMPLE_BYTES 32768
#define RETRY_AFTER_NS (60 * NS_PER_S)
#define FETCH_WAITS_NS (150 * NS_PER_S)

struct job {
    uint64_t version;
    char *top, *path, *settings;
    struct screen_view view;
    uint64_t look;
    int waiting_count; /* of the requests that want the picture itself */

    bool is_done;
    uint64_t key;    /* of its picture on the shelf, or 0 if it has made no picture */
    GBytes *unsaved; /* a picture for which the disk had no space, until it is fetched */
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
    g_free(job->settings);
    g_bytes_unref(job->unsaved);
    problems_clear(&job->problems);
    g_ptr_array_unref(job->sources);
    g_free(job);
}

/* ---- The worker. Until a job is done, only the worker uses its results. ---- */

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
    for (size_t at = 0; flat_next_source(asset->file.sources, &at, &source);) {
        if (g_file_test(source.path, G_FILE_TEST_IS_DIR))
            job->may_want_others = true;
        else if (strcmp(source.path, own) != 0)
            g_ptr_array_add(job->sources, g_strdup(source.path));
    }
    job->sources_version = version_of_sources(job->sources);
}

/* The key survives a restart, a move and a stay in the trash. Reading all of a large album would
 * take minutes, so it covers only a file's size, its time, and a sample from each of its ends. Any
 * edit of a compressed picture changes those samples. Its time is therefore left out, so that its
 * key also survives a backup or a stick. */
static uint64_t lasting_key(const struct job *job) {
    char own[PATH_MAX], sample[SAMPLE_BYTES];
    struct stat info = {0};
    path_on_disk(job->path, own);
    int fd = file_open_regular(own, &info, &(struct error){0});
    if (path_has_extension(own, ".jpg .jpeg .png .webp .heic .heif .avif .jxl"))
        info.st_mtim = (struct timespec){0};
    const int64_t facts[] = {info.st_size, info.st_mtim.tv_sec, info.st_mtim.tv_nsec,
                             (int64_t)job->look};
    uint64_t key = hash_bytes(hash_text(HASH_START, KMSPIN_VERSION), facts, sizeof facts);
    for (int is_end = 0; fd >= 0 && is_end < 2; is_end++) {
        ssize_t size =
            pread(fd, sample, sizeof sample, is_end * MAX_OF(info.st_size - SAMPLE_BYTES, 0));
        key = 31 * key + digest_bytes(sample, (size_t)MAX_OF(size, 0));
    }
    file_close(&fd);
    return hash_text(key, job->path + strlen(own));
}

static void note_failure(struct job *job, const struct error *err) {
    bool is_temporary = error_is_temporary(err);
    problems_add(&job->problems,
                 ABOUT(is_temporary ? PROBLEM_TEMPORARY : PROBLEM_UNPLAYABLE, job->path), "%s",
                 err->text);
    job->retry_ns = is_temporary || job->view.width_px ? clock_now_ns() + RETRY_AFTER_NS : NEVER_NS;
}

static GBytes *draw(struct job *job) {
    struct error err;
    g_autoptr(GBytes) png = inspect_screen(job->path, job->top, &job->view, &err);
    if (!png)
        note_failure(job, &err);
    return png ? webp_from_png(png) : NULL;
}

static GBytes *import(struct job *job) {
    struct error err;
    g_autoptr(asset_handle) asset = inspect_file(job->path, job->top, &err);
    if (!asset)
        note_failure(job, &err);
    else if (asset->notes.count > 0)
        problems_add(&job->problems, asset->notes.all[0].about, "%s", asset->notes.all[0].message);
    if (asset)
        note_sources(job, asset);
    job->may_want_others |= job->problems.count > 0;
    /* Only a file that is sound by itself may go unchecked after a restart. */
    if (job->may_want_others || job->sources->len > 0)
        job->key = ~job->version;
    if (!asset || asset->file.kind != FLAT_PICTURE)
        return NULL;
    const struct picture *picture = &asset->picture;
    return webp_from_image(
        &(struct image){picture->width_px, picture->height_px, (uint8_t *)picture->levels},
        THUMBNAIL_PX);
}

static void work(void *own, void *all) {
    struct job *job = own;
    struct thumbnails *thumbnails = all;
    job->key = lasting_key(job);
    g_autoptr(GBytes) picture = NULL;
    bool is_saved = shelf_has(thumbnails->folder, job->key);
    if (!is_saved) {
        picture = job->view.width_px ? draw(job) : import(job);
        is_saved = picture && shelf_put(thumbnails->folder, job->key, picture);
    }
    LOCK_UNTIL_RETURN(&thumbnails->lock);
    if (!is_saved && !picture)
        job->key = 0;
    if (!is_saved && job->waiting_count > 0)
        job->unsaved = g_steal_pointer(&picture);
    job->is_done = true;
    g_cond_broadcast(&thumbnails->news);
}

/* ---- Asking ---- */

struct thumbnails *thumbnails_create(const char *state) {
    struct thumbnails *thumbnails = g_new0(struct thumbnails, 1);
    thumbnails->folder = g_build_filename(state, "thumbnails", NULL);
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

static gboolean is_done(void *, void *job, void *) {
    return ((struct job *)job)->is_done && !((struct job *)job)->waiting_count;
}

static bool is_stale(const struct job *job, struct thumbnail_request wanted) {
    return job->is_done && !job->waiting_count &&
           (clock_now_ns() >= job->retry_ns ||
            (job->may_want_others && job->others_version != wanted.others_version) ||
            job->sources_version != version_of_sources(job->sources));
}

/* Call it with the lock held. */
static struct job *ask_for(struct thumbnails *thumbnails, struct thumbnail_request wanted) {
    uint64_t version = wanted.version + wanted.look;
    struct job *job = g_hash_table_lookup(thumbnails->jobs, &version);
    if (job && !is_stale(job, wanted))
        return job;
    if (g_hash_table_size(thumbnails->jobs) >= KEPT_MAX)
        g_hash_table_foreach_remove(thumbnails->jobs, is_done, NULL);
    job = g_new(struct job, 1);
    *job = (struct job){version,
                        g_strdup(wanted.top),
                        g_strdup(wanted.path),
                        g_strdup(wanted.view.settings),
                        wanted.view,
                        wanted.look,
                        .sources = g_ptr_array_new_with_free_func(g_free),
                        .others_version = wanted.others_version,
                        .retry_ns = NEVER_NS};
    job->view.settings = job->settings;
    g_hash_table_replace(thumbnails->jobs, &job->version, job);
    g_thread_pool_push(thumbnails->worker, job, NULL);
    return job;
}

struct thumbnail_state thumbnails_await(struct thumbnails *thumbnails,
                                        struct thumbnail_request wanted, int64_t until_ns,
                                        struct problems *problems) {
    LOCK_UNTIL_RETURN(&thumbnails->lock);
    const struct job *job = ask_for(thumbnails, wanted);
    uint64_t version = job->version;
    while (job && !job->is_done && clock_now_ns() < until_ns) {
        g_cond_wait_until(&thumbnails->news, &thumbnails->lock, until_ns / NS_PER_US);
        job = g_hash_table_lookup(thumbnails->jobs, &version);
    }
    if (!job || !job->is_done)
        return (struct thumbnail_state){false, version};
    problems_add_all(problems, &job->problems);
    return (struct thumbnail_state){true, version + job->sources_version};
}

/* *is_lost is set if the picture was made, and is no longer on the shelf. */
static GBytes *fetch_once(struct thumbnails *thumbnails, struct thumbnail_request wanted,
                          bool *is_lost, struct error *err) {
    int64_t until_us = (clock_now_ns() + FETCH_WAITS_NS) / NS_PER_US;
    LOCK_UNTIL_RETURN(&thumbnails->lock);
    struct job *job = ask_for(thumbnails, wanted);
    if (!job->is_done)
        g_thread_pool_move_to_front(thumbnails->worker, job);
    job->waiting_count++;
    while (!job->is_done && g_cond_wait_until(&thumbnails->news, &thumbnails->lock, until_us))
        continue;
    job->waiting_count--;
    if (!job->is_done || !job->key) {
        error_set(err, "%s",
                  job->is_done && job->problems.count ? job->problems.all[0].message
                                                      : "the board is too busy to draw it");
        return NULL;
    }
    if (job->unsaved)
        return job->waiting_count ? g_bytes_ref(job->unsaved) : g_steal_pointer(&job->unsaved);
    GBytes *picture = shelf_take(thumbnails->folder, job->key);
    *is_lost = !picture;
    if (*is_lost) {
        job->retry_ns = 0;
        error_set(err, "its picture cannot be kept");
    }
    return picture;
}

GBytes *thumbnails_fetch(struct thumbnails *thumbnails, struct thumbnail_request wanted,
                         struct error *err) {
    bool is_lost = false;
    GBytes *picture = fetch_once(thumbnails, wanted, &is_lost, err);
    return is_lost ? fetch_once(thumbnails, wanted, &is_lost, err) : picture;
}
