/* A show with no display, for the commands that draw to a file or check the content. */
#pragma once

#include "cli/options.h"
#include "loader/workers.h"
#include "show/show.h"

struct offline_show {
    struct workers *workers;
    struct library *library;
    struct show *show;
    struct show_waiter waiter;
};

/* The screen that the settings ask for, at a size. */
struct viewport offline_viewport(const struct settings *settings, int width_px, int height_px);

/* uploader may be NULL. */
struct offline_show offline_show_start(const struct options *options,
                                       const struct settings *settings,
                                       const struct content *content,
                                       const struct uploader *uploader);
void offline_show_end(struct offline_show *offline);

/* Logs the problems with files, each once, and returns how many there are. */
int offline_show_log_problems(const struct offline_show *offline);

/* The time that --date gives, or else the time by this computer's clock. */
struct local_time offline_time(const struct options *options);

/* Logs that "from" or "until" in the main settings keeps the screen off at that minute, if it does.
 * Returns whether it does. */
bool offline_log_dates_as_cause(const struct settings *settings, int64_t minute);

/* Logs why no content is on screen, if none is. Call it after show_seek(). */
void offline_show_log_if_blank(const struct offline_show *offline);
