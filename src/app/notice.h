/* Telling the owner of problems: once each in the log, and on screen just after a boot, for an
 * owner who has no terminal. */
#pragma once

#include "app/lettering.h"

struct notice {
    struct lettering lettering;
    uint64_t text_hash;
    int64_t until_ns; /* NEVER_NS until the screen is lit; 0 once the time is over */
    struct problems logged;
};

void notice_init(struct notice *notice, bool is_after_crash);
void notice_clear(struct notice *notice, struct library *library);

/* lists ends with NULL. Logs the problems that were not in them last time. */
void notice_log(struct notice *notice, const struct problems *const *lists);

/* Shows those problems, if it is the time for it. Returns whether what it shows has changed. */
bool notice_update(struct notice *notice, struct library *library, const struct screens *screens,
                   bool is_lit);
int64_t notice_wake_ns(const struct notice *notice);
