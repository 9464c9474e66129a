/* Calling the owner's uptime monitor for as long as the picture is well. */
#pragma once

#include "base/util.h"

/* Zero is a fresh one. */
struct heartbeat {
    int64_t due_ns;
    double frames; /* at the last look */
    bool has_failed;
};

/* It may take 20 s. The link is a secret. */
void heartbeat_run(struct heartbeat *heartbeat, const char *link, int64_t now_ns);
