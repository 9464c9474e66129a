/* Telling the owner, on the screen, how a copy is going. */
#pragma once

#include "store/source.h"

struct progress {
    const char *topic, *what;
    int64_t total_bytes, done_bytes, told_ns;
};

struct progress progress_start(const char *topic, const char *what, const struct source *source);

/* For a progress_listener. */
bool progress_add(void *progress, int64_t done_bytes);
