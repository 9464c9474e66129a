/* One run of a program, under a time limit. It blocks, so call it from a worker thread. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"

struct child_job {
    const char *program;
    char *const *arguments, *const *environment;
    int input_fd; /* for its standard input, or -1 */
    int allowed_s;
    const atomic_bool *stop; /* the program is killed once this is true */
};

struct child_end {
    bool is_in_time;               /* it did not have to be killed */
    int status;                    /* as from waitpid() */
    char message[ERROR_TEXT_SIZE]; /* the last line of its standard error */
};

/* Returns a sealed memfd with its standard output, which the caller closes, or -1 if it could not
 * be started. */
int child_run(const struct child_job *job, struct child_end *end, struct error *err);
