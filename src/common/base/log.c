#include "base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINE_SIZE 1400

static enum log_level threshold = LEVEL_INFO;
static bool to_journal;

void log_start(enum log_level most_detailed) {
    threshold = most_detailed;

    /* The variable is inherited by children whose output goes elsewhere, hence the comparison. */
    const char *stream = getenv("JOURNAL_STREAM");
    struct stat info;
    char ours[64];
    if (stream && fstat(STDERR_FILENO, &info) == 0) {
        text_format(ours, sizeof ours, "%ju:%ju", (uintmax_t)info.st_dev, (uintmax_t)info.st_ino);
        to_journal = strcmp(stream, ours) == 0;
    }
}

PRINTF_LIKE(3, 0)
static void write_line(enum log_level level, unsigned skipped, const char *format, va_list args) {
    if (level > threshold)
        return;
    char line[LINE_SIZE];
    vsnprintf(line, sizeof line, format, args);
    if (skipped)
        text_append(line, sizeof line, " (%u similar messages were not logged)", skipped);
    text_make_printable(line);
    if (to_journal)
        fprintf(stderr, "<%d>%s\n", level, line);
    else
        fprintf(stderr, "kmspin: %s%s\n", level == LEVEL_WARNING ? "warning: " : "", line);
}

void log_message(enum log_level level, const char *format, ...) {
    va_list args;
    va_start(args, format);
    write_line(level, 0, format, args);
    va_end(args);
}

int log_problems(const struct problems *problems) {
    for (int i = 0; i < problems->count; i++)
        log_error("%s", problems->all[i].text);
    return problems->count;
}

bool log_limited(struct log_limit *limit, int64_t now_ns, enum log_level level, const char *format,
                 ...) {
    if (limit->owed_until_ns - now_ns > (LOG_BURST - 1) * LOG_REFILL_NS) {
        limit->skipped++;
        return false;
    }
    limit->owed_until_ns = MAX_OF(limit->owed_until_ns, now_ns) + LOG_REFILL_NS;
    va_list args;
    va_start(args, format);
    write_line(level, limit->skipped, format, args);
    va_end(args);
    limit->skipped = 0;
    return true;
}
