/* The problems that the owner is told of. Each problem is logged once, and the first few appear in
 * the status and the notice. There may be thousands, so each costs only a few integer
 * operations. */
#pragma once

#include "show/show.h"

#define PROBLEMS_LISTED 40 /* so that the status fits one packet */

/* Start with a zeroed struct. */
struct problem_log {
    struct problems listed;
    int settings_count, content_count;

    struct hash_set logged;
    struct hash_set suspects; /* what looked wrong when the present wait began */
    int64_t wait_until_ns;    /* 0 unless it waits for a copy to end */
    uint64_t version;
    bool was_loading;
};

struct problem_sources {
    const struct problems *in_main_settings;
    struct show_problems of_show;
    bool is_copying;                 /* a file that looks broken may only be unfinished */
    bool is_loading;                 /* a problem that has gone may be found again in a moment */
    const struct problems *in_clips; /* may be NULL */
};

void problem_log_update(struct problem_log *log, const struct problem_sources *sources,
                        int64_t now_ns);
int64_t problem_log_wake_ns(const struct problem_log *log);
void problem_log_clear(struct problem_log *log);
