/* The report of a command that makes checks, for a person or for a test lab. */
#pragma once

#include "cli/options.h"
#include "control/json.h"

enum verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_SKIP,
};

static inline enum verdict verdict_of(bool passed) {
    return passed ? VERDICT_PASS : VERDICT_FAIL;
}

struct verdicts {
    const char *command;
    enum report_format format;
    json_object *report, *checks;
};

struct verdicts verdicts_start(const struct options *options, int count);

/* Text and TAP are printed at once, as the next check may be the one that hangs the board. The
 * advice is given only with a failure. */
void verdicts_add(struct verdicts *verdicts, const char *name, enum verdict verdict,
                  const char *detail, const char *advice);

enum exit_status verdicts_finish(struct verdicts *verdicts, bool passed);
