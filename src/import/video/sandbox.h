/* Confines the process that decodes. It can then use its memory, its threads and the descriptors
 * that it has, and nothing else: it cannot open a file, start a program or reach a network. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Open every file first, and decode nothing before. */
bool sandbox_enter(struct error *err);

/* Ends the process without the exit handlers, which would need more than the sandbox allows. */
[[gnu::noreturn]] void sandbox_exit(int status);

/* A process that does one job and writes its outcome to a pipe, so that a crash costs only that
 * job. It has no descriptors of its parent's but that pipe, and it enters the sandbox by itself. */
struct child {
    pid_t pid;
    int fd;
};

typedef void child_fn(const void *context, int fd);

bool child_start(struct child *child, child_fn *job, const void *context, struct error *err);

/* Returns false if the pipe ends before so many bytes have come. */
bool child_read(const struct child *child, void *bytes, size_t size);

/* Kills the child if it still runs. Accepts a zeroed struct. */
void child_stop(struct child *child);

/* After child_read() has failed: waits for the child, and says why it has ended. Returns false. */
bool child_explain_end(struct child *child, struct error *err);
