#include "remote/link/follower.h"

#include <string.h>

#include "base/clock.h"
#include "base/image.h"
#include "base/log.h"
#include "remote/link/look.h"
#include "remote/lock.h"
#include "store/version.h"

#define EVERY_S 300
#define FIRST_RETRY_S 30
#define LAST_RETRY_S 3600
#define NOT_YET_S 10
#define DOUBT_DATES_EVERY 48 /* looks, which is four hours */

struct follower {
    const char *key; /* of its link in setup.conf, and of its member in the status */
    link_looker *looker;
    struct look look;
    GThread *thread;
    atomic_bool is_stopping;
    atomic_bool is_wanted_again;
    int look_count, retry_s;

    GMutex lock; /* for the rest */
    GCond wake;
    bool is_wanted_now;
    const char *state;
    char problem[ERROR_TEXT_SIZE];
    int64_t checked_s, next_s;
};

/* A certificate cannot be checked without the date. If the player does not answer, any plausible
 * date will do. */
static bool is_clock_trusted(void) {
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    return status ? json_get_flag(json_member(status, "clock"), "trusted")
                  : version_time_now() != 0;
}

static void report_and_rest(struct follower *follower, const char *state, const char *problem,
                            int pause_s) {
    LOCK_UNTIL_RETURN(&follower->lock);
    bool is_news = strcmp(problem, follower->problem) != 0 && !follower->is_stopping;
    if (is_news && problem[0])
        log_warn("remote.%s: %s; the show is as it was", follower->key, problem);
    else if (is_news)
        log_info("remote.%s works again", follower->key);
    follower->state = state;
    text_format(follower->problem, sizeof follower->problem, "%s", problem);
    follower->checked_s = time(NULL);
    follower->next_s = follower->checked_s + pause_s;
    int64_t until_us = (clock_now_ns() + pause_s * NS_PER_S) / NS_PER_US;
    while (!follower->is_stopping && !follower->is_wanted_now &&
           g_cond_wait_until(&follower->wake, &follower->lock, until_us))
        continue;
    follower->is_wanted_now = false;
}

static bool take_a_look(struct follower *follower, struct error *err) {
    struct look *look = &follower->look;
    look->is_again = follower->is_wanted_again;
    look->download.doubts_dates = ++follower->look_count % DOUBT_DATES_EVERY == 0;
    bool ok = follower->looker(look, err);
    if (ok && look->is_again)
        follower->is_wanted_again = false;
    return ok;
}

static void *follow(void *context) {
    struct follower *follower = context;
    const char *refusal = follower->look.refusal;
    while (!follower->is_stopping) {
        struct error err;
        if (image_has(IMAGE_TRIAL_MARK)) {
            report_and_rest(follower, "checking", "", NOT_YET_S);
        } else if (!is_clock_trusted()) {
            report_and_rest(follower, "needs_clock", "", NOT_YET_S);
        } else if (take_a_look(follower, &err)) {
            follower->retry_s = 0;
            report_and_rest(follower, refusal[0] ? "refused" : "current", refusal, EVERY_S);
        } else {
            follower->retry_s = CLAMP(2 * follower->retry_s, FIRST_RETRY_S, LAST_RETRY_S);
            report_and_rest(follower, "failed", err.text, follower->retry_s);
        }
    }
    return NULL;
}

static struct follower *start(const struct remote *remote, const char *key, const char *link,
                              link_looker *looker) {
    if (!link[0])
        return NULL;
    struct follower *follower = g_new(struct follower, 1);
    *follower = (struct follower){key, looker, .state = "checking"};
    follower->look = (struct look){remote, .download = {link, .stop = &follower->is_stopping}};
    follower->thread = g_thread_new(key, follow, follower);
    return follower;
}

void followers_start(struct remote *remote) {
    remote->source = start(remote, "source", remote->setup.source, content_link_look);
    remote->updates = start(remote, "updates", remote->setup.updates, update_link_look);
}

static void wake(struct follower *follower) {
    LOCK_UNTIL_RETURN(&follower->lock);
    follower->is_wanted_now = true;
    follower->state = "checking";
    g_cond_signal(&follower->wake);
}

static void stop(struct follower *follower) {
    if (!follower)
        return;
    follower->is_stopping = true;
    wake(follower);
    g_thread_join(follower->thread);
    g_free(follower);
}

void followers_stop(struct remote *remote) {
    stop(remote->source);
    stop(remote->updates);
}

static void describe(struct follower *follower, json_object *status) {
    if (!follower)
        return;
    LOCK_UNTIL_RETURN(&follower->lock);
    json_object *out = json_set_object(status, follower->key);
    json_set_text(out, "state", follower->is_wanted_now ? "checking" : follower->state);
    json_set_text(out, "problem", follower->problem);
    json_set_count(out, "checked", follower->checked_s);
    json_set_count(out, "next", follower->next_s);
}

void followers_describe(const struct remote *remote, json_object *status) {
    describe(remote->source, status);
    describe(remote->updates, status);
}

static void check_now(struct request *request, struct follower *follower, const char *key) {
    if (!follower) {
        reply_refusal(request, MHD_HTTP_CONFLICT, "setup.conf names no link as remote.%s", key);
        return;
    }
    wake(follower);
    reply_done(request);
}

void follower_check_source(struct request *request) {
    struct follower *source = request->remote->source;
    if (source && request_has_option(request, "again", "yes"))
        source->is_wanted_again = true;
    check_now(request, source, "source");
}

void follower_check_updates(struct request *request) {
    check_now(request, request->remote->updates, "updates");
}
