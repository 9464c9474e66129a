/* The notice, for an owner who has no terminal: messages, and the problems just after a boot. */
#pragma once

#include "daemon/messages.h"
#include "daemon/problem_log.h"

struct notice {
    int64_t until_ns; /* NEVER_NS until the screen is lit; 0 once the time is over */
    bool shows_problems;
    struct messages messages;
};

struct notice notice_start(bool is_after_crash);

/* Gives the show the text that it should have now. */
void notice_update(struct notice *notice, const struct problem_log *log, struct show *show,
                   bool is_lit, int64_t now_ns);
int64_t notice_wake_ns(const struct notice *notice);
