#include "catalog/catalog_clips.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "catalog/catalog_texts.h"

static bool start(struct clip_prober *prober, char *helper, const char *root, struct error *err) {
    g_autoptr(GError) failure = NULL;
    signal(SIGPIPE, SIG_IGN);
    return g_spawn_async_with_pipes(NULL, (char *[]){helper, "probe", (char *)root, NULL}, NULL,
                                    G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &prober->pid,
                                    &prober->paths_fd, &prober->answers_fd, NULL, &failure) ||
           error_temporary(err, "%s", failure->message);
}

static void stop(struct clip_prober *prober) {
    if (!prober->pid)
        return;
    close(prober->paths_fd);
    close(prober->answers_fd);
    waitpid(prober->pid, NULL, 0);
    prober->pid = 0;
}

void catalog_clips_finish(struct clip_prober *prober) {
    stop(prober);
    clip_memo_finish(&prober->memo);
}

/* An answer is smaller than PIPE_BUF, so it comes in one piece. */
static struct clip_answer ask(struct clip_prober *prober, char *helper, const char *root,
                              const char *path) {
    struct clip_answer answer = {0};
    if (!prober->pid && !start(prober, helper, root, &answer.error))
        return answer;
    if (!file_write_all(prober->paths_fd, path, strlen(path) + 1) ||
        read(prober->answers_fd, &answer, sizeof answer) != sizeof answer) {
        stop(prober);
        answer = (struct clip_answer){0};
        clip_explain_end(0, &answer.error);
    }
    answer.error.text[sizeof answer.error.text - 1] = '\0';
    return answer;
}

bool catalog_clips_probe(struct clip_prober *prober, const char *root, const char *path,
                         enum motion motion, struct clip_facts *facts, struct error *err) {
    char helper[PATH_MAX];
    *facts = (struct clip_facts){0};
    if (!file_find_helper(VIDEO_HELPER_NAME, helper))
        return motion == MOTION_ANIMATION || error_set(err, NO_VIDEO_HELPER);
    struct result own;
    result_start(&own, root);
    result_depend_on_clip(&own, path);
    uint64_t key = hash_text(hash_bytes(HASH_START, own.sources->str, own.sources->len), path);
    const struct clip_answer *known = clip_memo_find(&prober->memo, key);
    struct clip_answer answer = known ? *known : ask(prober, helper, root, path);
    if (!known && answer.is_lasting && !result_sources_changed(&own))
        clip_memo_add(&prober->memo, key, &answer);
    result_free(&own);
    if (answer.facts.length_ns < CLIP_LENGTH_MIN_NS ||
        answer.facts.length_ns > CLIP_LENGTH_MAX_NS) {
        *err = answer.error;
        return false;
    }
    *facts = answer.facts;
    return true;
}

void catalog_clips_record(struct result *result, enum motion motion, struct clip_facts facts) {
    char text[32];
    text_format(text, sizeof text, "%" PRId64, facts.length_ns);
    catalog_record(result, motion == MOTION_VIDEO ? TAG_VIDEO : TAG_ANIMATION, text);
}
