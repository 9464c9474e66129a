#include "daemon/problem_log.h"

#include "base/clock.h"
#include "base/log.h"

/* While files keep changing, a problem is reported only once it has lasted for this long. */
#define WAIT_NS (30 * NS_PER_S)
#define LINES_LOGGED 20
#define SETTINGS_LISTS 2 /* the first two lists in lists_of() are about settings */

struct lists {
    const struct problems *all[5];
};

static struct lists lists_of(const struct problem_sources *sources) {
    static const struct problems none;
    const struct show_problems *show = &sources->of_show;
    return (struct lists){{sources->in_main_settings, show->in_settings, show->in_listing,
                           show->in_files, sources->in_clips ? sources->in_clips : &none}};
}

static void publish(struct problem_log *log, const struct problem_sources *sources) {
    struct lists lists = lists_of(sources);
    struct hash_set present = {0};
    int fresh = 0;
    problems_clear(&log->listed);
    log->settings_count = log->content_count = 0;
    for (int list = 0; list < COUNT_OF(lists.all); list++) {
        for (int i = 0; i < lists.all[list]->count; i++) {
            const struct problem *problem = &lists.all[list]->all[i];
            bool is_sure = !sources->is_copying || hash_set_has(&log->suspects, problem->hash);
            if (!is_sure || !hash_set_add(&present, problem->hash))
                continue;
            ++*(list < SETTINGS_LISTS ? &log->settings_count : &log->content_count);
            if (log->listed.count < PROBLEMS_LISTED)
                problems_add(&log->listed, problem->about, "%s", problem->message);
            if (hash_set_add(&log->logged, problem->hash) && ++fresh <= LINES_LOGGED)
                log_error("%s", problem->text);
        }
    }
    if (fresh > LINES_LOGGED)
        log_error("and %d more problems; 'kmspin check' lists them all", fresh - LINES_LOGGED);
    if (sources->is_loading || sources->is_copying) {
        hash_set_clear(&present);
    } else {
        hash_set_clear(&log->logged);
        log->logged = present;
    }
}

static void note_suspects(struct problem_log *log, const struct problem_sources *sources) {
    struct lists lists = lists_of(sources);
    hash_set_clear(&log->suspects);
    for (int list = 0; list < COUNT_OF(lists.all); list++)
        for (int i = 0; i < lists.all[list]->count; i++)
            hash_set_add(&log->suspects, lists.all[list]->all[i].hash);
}

void problem_log_update(struct problem_log *log, const struct problem_sources *sources,
                        int64_t now_ns) {
    if (sources->is_copying) {
        if (log->wait_until_ns && now_ns < log->wait_until_ns)
            return;
        if (log->wait_until_ns)
            publish(log, sources);
        note_suspects(log, sources);
        log->wait_until_ns = now_ns + WAIT_NS;
    } else if (log->wait_until_ns || log->version != sources->of_show.version ||
               log->was_loading != sources->is_loading) {
        publish(log, sources);
        log->wait_until_ns = 0;
        log->version = sources->of_show.version;
        log->was_loading = sources->is_loading;
    }
}

int64_t problem_log_wake_ns(const struct problem_log *log) {
    return log->wait_until_ns ? log->wait_until_ns : NEVER_NS;
}

void problem_log_clear(struct problem_log *log) {
    problems_clear(&log->listed);
    hash_set_clear(&log->logged);
    hash_set_clear(&log->suspects);
}
