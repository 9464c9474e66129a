#include "remote/link/follower.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/log.h"
#include "remote/content.h"
#include "remote/link/download.h"
#include "remote/link/take.h"
#include "remote/lock.h"

#define EVERY_S 300
#define FIRST_RETRY_S 30
#define LAST_RETRY_S 3600
#define CLOCK_LOOK_S 10
#define DOUBT_DATES_EVERY 48 /* looks, which is four hours */
#define GROUP FROM_LINK
#define NO_SPACE                                                                                   \
    "there is not enough space for both the zip and its files; remove earlier versions under "     \
    "History, or make the zip smaller"

struct follower {
    struct remote *remote;
    GThread *thread;
    atomic_bool is_stopping;
    atomic_bool is_wanted_again; /* the zip is to be delivered even if it has not changed */
    int look_count, retry_s;

    GMutex lock; /* for the rest */
    GCond wake;
    bool is_wanted_now;
    const char *state;
    char problem[ERROR_TEXT_SIZE];
    int64_t checked_s, next_s;
};

/* ---- The record of what was fetched last. It holds only a digest of the link. ---- */

static char *record_path(const struct remote *remote) {
    return g_build_filename(remote->state, "link", NULL);
}

static void read_text(GKeyFile *record, const char *key, char *out, size_t size) {
    g_autofree char *text = g_key_file_get_string(record, GROUP, key, NULL);
    text_format(out, size, "%s", text ? text : "");
}

static GKeyFile *read_record(const struct remote *remote, bool is_again) {
    g_autofree char *path = record_path(remote),
                    *link =
                        g_compute_checksum_for_string(G_CHECKSUM_SHA256, remote->setup.source, -1);
    GKeyFile *record = g_key_file_new();
    g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL);
    g_autofree char *last = g_key_file_get_string(record, GROUP, "link", NULL);
    static const char *const of_one_link[] = {"tag", "modified", "zip", "refusal"};
    for (int i = 0; (is_again || g_strcmp0(last, link) != 0) && i < COUNT_OF(of_one_link); i++)
        g_key_file_remove_key(record, GROUP, of_one_link[i], NULL);
    g_key_file_set_string(record, GROUP, "link", link);
    return record;
}

static bool write_record(const struct remote *remote, GKeyFile *record, struct error *err) {
    g_autofree char *path = record_path(remote), *text = g_key_file_to_data(record, NULL, NULL);
    return durable_write(path, text, strlen(text), 0600, err);
}

/* ---- One look ---- */

/* A zip that is refused is recorded too, so that it is not fetched again until it changes. */
static bool deliver(const struct remote *remote, const struct download *download, const char *zip,
                    GKeyFile *record, bool is_again, struct error *err) {
    g_autofree char *before = g_key_file_to_data(record, NULL, NULL);
    uint64_t digest = digest_path(zip, 0, download->stop).hash;
    if (!g_key_file_has_key(record, GROUP, "zip", NULL) ||
        digest != g_key_file_get_uint64(record, GROUP, "zip", NULL)) {
        bool is_taken = take_zip(&remote->store, zip, record, is_again, err);
        if (!is_taken && (err->code != EBADMSG || *download->stop))
            return false;
        if (is_taken)
            log_info("remote.source: the new zip is taken");
        else
            text_make_printable(err->text);
        g_key_file_set_string(record, GROUP, "refusal", is_taken ? "" : err->text);
    }
    g_key_file_set_uint64(record, GROUP, "zip", digest);
    g_key_file_set_string(record, GROUP, "tag", download->validators.tag);
    g_key_file_set_string(record, GROUP, "modified", download->validators.modified);
    g_autofree char *after = g_key_file_to_data(record, NULL, NULL);
    return strcmp(before, after) == 0 || write_record(remote, record, err);
}

/* Returns false if another try may help. refusal says what is wrong with the server's zip. */
static bool look(struct follower *follower, char refusal[ERROR_TEXT_SIZE], struct error *err) {
    const struct remote *remote = follower->remote;
    bool is_again = follower->is_wanted_again;
    g_autoptr(GKeyFile) record = read_record(remote, is_again);
    g_autofree char *zip = g_build_filename(content_disk(remote), UPLOAD_PREFIX "XXXXXX", NULL);
    struct download download = {remote->setup.source, &remote->store, mkostemp(zip, O_CLOEXEC),
                                &follower->is_stopping,
                                .doubts_dates = ++follower->look_count % DOUBT_DATES_EVERY == 0};
    if (download.fd < 0)
        return error_system(err, errno, "cannot save the file");
    read_text(record, "tag", download.validators.tag, sizeof download.validators.tag);
    read_text(record, "modified", download.validators.modified,
              sizeof download.validators.modified);
    bool ok = download_run(&download, err) &&
              (download.is_unchanged || deliver(remote, &download, zip, record, is_again, err));
    if (ok && is_again)
        follower->is_wanted_again = false;
    unlink(zip);
    file_close(&download.fd);
    read_text(record, "refusal", refusal, ERROR_TEXT_SIZE);
    return ok;
}

/* A certificate cannot be checked without the date. If the player does not answer, any plausible
 * date will do. */
static bool is_clock_trusted(void) {
    g_autoptr(json_object) status = json_ask("status", NULL, &(struct error){0});
    return status ? json_get_flag(json_member(status, "clock"), "trusted")
                  : version_time_now() != 0;
}

/* ---- The thread ---- */

static void report_and_rest(struct follower *follower, const char *state, const char *problem,
                            int pause_s) {
    LOCK_UNTIL_RETURN(&follower->lock);
    bool is_news = strcmp(problem, follower->problem) != 0 && !follower->is_stopping;
    if (is_news && problem[0])
        log_warn("remote.source: %s; the show is as it was", problem);
    else if (is_news)
        log_info("remote.source works again");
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

static void *follow(void *context) {
    struct follower *follower = context;
    while (!follower->is_stopping) {
        char refusal[ERROR_TEXT_SIZE] = "";
        struct error err;
        if (!is_clock_trusted()) {
            report_and_rest(follower, "needs_clock", "", CLOCK_LOOK_S);
        } else if (look(follower, refusal, &err)) {
            follower->retry_s = 0;
            report_and_rest(follower, refusal[0] ? "refused" : "current", refusal, EVERY_S);
        } else {
            follower->retry_s = CLAMP(2 * follower->retry_s, FIRST_RETRY_S, LAST_RETRY_S);
            report_and_rest(follower, "failed",
                            err.code == ENOSPC || err.code == EDQUOT ? NO_SPACE : err.text,
                            follower->retry_s);
        }
    }
    return NULL;
}

struct follower *follower_start(struct remote *remote) {
    if (!remote->setup.source[0])
        return NULL;
    struct follower *follower = g_new(struct follower, 1);
    *follower = (struct follower){remote, .state = "checking"};
    follower->thread = g_thread_new("link", follow, follower);
    return follower;
}

static void wake(struct follower *follower) {
    LOCK_UNTIL_RETURN(&follower->lock);
    follower->is_wanted_now = true;
    follower->state = "checking";
    g_cond_signal(&follower->wake);
}

void follower_stop(struct follower *follower) {
    if (!follower)
        return;
    follower->is_stopping = true;
    wake(follower);
    g_thread_join(follower->thread);
    g_free(follower);
}

void follower_describe(struct follower *follower, json_object *status) {
    if (!follower)
        return;
    LOCK_UNTIL_RETURN(&follower->lock);
    json_object *source = json_set_object(status, "source");
    json_set_text(source, "state", follower->is_wanted_now ? "checking" : follower->state);
    json_set_text(source, "problem", follower->problem);
    json_set_count(source, "checked", follower->checked_s);
    json_set_count(source, "next", follower->next_s);
}

void follower_check_now(struct request *request) {
    if (!request->remote->follower) {
        reply_refusal(request, MHD_HTTP_CONFLICT, "setup.conf names no link as remote.source");
        return;
    }
    if (request_has_option(request, "again", "yes"))
        request->remote->follower->is_wanted_again = true;
    wake(request->remote->follower);
    reply_done(request);
}
