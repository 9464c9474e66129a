/* The notice is the text at the top of the screen, for an owner who has no terminal. It shows
 * messages, and lists the problems just after a boot. */
#pragma once

#include "daemon/messages.h"
#include "daemon/problem_log.h"

struct notice {
    /* When to stop showing the problems. NEVER_NS until the screen is lit, and 0 once the time is
     * over. */
    int64_t until_ns;
    bool shows_problems;
    struct messages messages;
};

struct notice notice_start(bool is_after_crash);

/* Gives the show the text that it should have now, which starts with first_line. */
void notice_update(struct notice *notice, const struct problem_log *log, struct show *show,
                   const char *first_line, bool is_lit, int64_t now_ns);
int64_t notice_wake_ns(const struct notice *notice);
