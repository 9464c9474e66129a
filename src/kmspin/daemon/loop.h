/* The event loop. */
#pragma once

#include "daemon/daemon.h"

enum loop_end {
    LOOP_DONE,
    LOOP_FAILED,
    LOOP_BAD_SETTINGS,
};

/* Runs the service until it is told to stop. It logs its own failures. */
enum loop_end loop_run(const struct run_options *options);
