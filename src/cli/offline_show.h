/* A show with no display, for the commands that draw one frame or check the content. */
#pragma once

#include "assets/workers.h"
#include "show/show.h"

struct offline_show {
    struct workers *workers;
    struct library *library;
    struct show *show;
    struct show_waiter waiter;
};

struct offline_show offline_show_start(const struct item_settings *settings,
                                       const struct content *content);
void offline_show_end(struct offline_show *offline);

/* Logs the problems with files, each once, and returns how many there are. */
int offline_show_log_problems(const struct offline_show *offline);
