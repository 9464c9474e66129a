/* setup.conf: how a board is set up, apart from what it shows. No problem quotes it, as it is
 * where secrets go. */
#pragma once

#include "base/problems.h"

struct setup {
    bool wants_serial_log, wants_report;
};

/* A line with a mistake counts as not there. Returns false if the file cannot be read. */
bool setup_load(const char *path, struct setup *setup, struct problems *problems);
