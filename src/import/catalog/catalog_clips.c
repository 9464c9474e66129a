#include "catalog/catalog_clips.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "catalog/catalog_texts.h"
#include "files/cache_writer.h"

static bool start(struct clip_prober *prober, char *helper, const char *root, struct error *err) {
    g_autoptr(GError) failure = NULL;
    signal(SIGPIPE, SIG_IGN);
    return g_spawn_async_with_pipes(NULL, (char *[]){helper, "probe", (char *)root, NULL}, NULL,
                                    G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &prober->pid,
                                    &prober->paths_fd, &prober->answers_fd, NULL, &failure) ||
           error_temporary(err, "%s", failure->message);
}

void catalog_clips_stop(struct clip_prober *prober) {
    if (!prober->pid)
        return;
    close(prober->paths_fd);
    close(prober->answers_fd);
    waitpid(prober->pid, NULL, 0);
    prober->pid = 0;
}

/* An answer is smaller than PIPE_BUF, so it comes in one piece. */
static bool ask(struct clip_prober *prober, const char *path, struct clip_facts *facts,
                struct error *err) {
    struct clip_answer answer;
    if (!file_write_all(prober->paths_fd, path, strlen(path) + 1) ||
        read(prober->answers_fd, &answer, sizeof answer) != sizeof answer) {
        catalog_clips_stop(prober);
        return clip_explain_end(0, err);
    }
    *facts = answer.facts;
    *err = answer.error;
    err->text[sizeof err->text - 1] = '\0';
    return facts->length_ns >= CLIP_LENGTH_MIN_NS && facts->length_ns <= CLIP_LENGTH_MAX_NS;
}

/* The facts are cached, because starting FFmpeg would delay each listing, and the index of a clip
 * in a zip may be reached only by unpacking all of the clip. The name covers the clip's digest. */
static char *cache_path_for(const struct result *catalog, const struct result *own,
                            const char *path) {
    char folder[PATH_MAX];
    path_folder(catalog->cache, folder);
    uint64_t key = hash_text(hash_bytes(HASH_START, own->sources->str, own->sources->len), path);
    return catalog->cache[0] ? g_strdup_printf("%s/%016" PRIx64 ".flat", folder, key) : NULL;
}

static bool recall(const char *cached, struct clip_facts *facts) {
    struct stat info;
    struct error ignored;
    struct flat_file file;
    int fd = cached ? file_open_regular(cached, &info, &ignored) : -1;
    g_autofree char *bytes = NULL;
    size_t size;
    bool ok = fd >= 0 && flat_is_intact(fd, NULL) &&
              g_file_get_contents(cached, &bytes, &size, NULL) &&
              flat_parse(bytes, size, &file, &ignored) && file.body_bytes == sizeof *facts;
    if (ok)
        memcpy(facts, file.body, sizeof *facts);
    file_close(&fd);
    return ok;
}

bool catalog_clips_probe(struct clip_prober *prober, struct result *result, const char *path,
                         enum motion motion, struct clip_facts *facts, struct error *err) {
    char helper[PATH_MAX];
    *facts = (struct clip_facts){0};
    if (!file_find_helper(VIDEO_HELPER_NAME, helper))
        return motion == MOTION_ANIMATION || error_set(err, NO_VIDEO_HELPER);
    struct result own;
    result_start(&own, result->root);
    result_depend_on_clip(&own, path);
    g_autofree char *cached = cache_path_for(result, &own, path);
    bool is_known = recall(cached, facts);
    bool ok = is_known || ((prober->pid || start(prober, helper, result->root, err)) &&
                           ask(prober, path, facts, err));
    if (ok && !is_known && cached && !result_sources_changed(&own)) {
        result_append(&own, facts, sizeof *facts);
        result_finish(&own, FLAT_CLIP_FACTS);
        cache_write(cached, own.bytes, own.size);
    }
    result_free(&own);
    if (!ok)
        *facts = (struct clip_facts){0};
    return ok;
}

void catalog_clips_record(struct result *result, enum motion motion, struct clip_facts facts) {
    char text[32];
    text_format(text, sizeof text, "%" PRId64, facts.length_ns);
    catalog_record(result, motion == MOTION_VIDEO ? TAG_VIDEO : TAG_ANIMATION, text);
}
