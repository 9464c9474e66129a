/* Messages to standard error, with priorities when that is the journal. */
#pragma once

#include "base/problems.h"

/* The values are syslog's. */
enum log_level {
    LEVEL_ERROR = 3,
    LEVEL_WARNING = 4,
    LEVEL_INFO = 6,
    LEVEL_DEBUG = 7,
};

void log_start(enum log_level most_detailed);
void log_message(enum log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

#define log_error(...) log_message(LEVEL_ERROR, __VA_ARGS__)
#define log_warn(...) log_message(LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_message(LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_message(LEVEL_DEBUG, __VA_ARGS__)

/* Logs each problem as an error, and returns how many there are. */
int log_problems(const struct problems *problems);

/* A rate limit for a message that can repeat: LOG_BURST lines, then one line every LOG_REFILL_NS.
 * Give each cause its own limit, so that one fault cannot hide another. Start with a zeroed
 * struct. */
#define LOG_BURST 8
#define LOG_REFILL_NS (INT64_C(60) * 1000000000)
struct log_limit {
    int64_t owed_until_ns;
    unsigned skipped;
};

/* Returns whether the line was let through. */
bool log_limited(struct log_limit *limit, int64_t now_ns, enum log_level level, const char *format,
                 ...) PRINTF_LIKE(4, 5);
