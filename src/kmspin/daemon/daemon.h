/* The running service: the show, drawn on the display, in the opening hours. It owns everything
 * below, and the other files of this folder borrow from it. */
#pragma once

#include "daemon/notice.h"
#include "daemon/poster.h"
#include "daemon/power.h"
#include "daemon/video.h"
#include "loader/workers.h"
#include "settings/load.h"

/* What the command line asks of "kmspin run". */
struct run_options {
    struct settings_arguments settings;
    uint64_t frames; /* 0 for no limit */
    bool no_wait;
};

struct daemon {
    const struct run_options *options;
    struct settings settings;
    struct content content;
    struct problems mistakes; /* in the main settings file */

    struct watch *watch;
    struct workers *workers;
    struct library *library;
    struct show *show;
    struct video video;
    uint64_t watched_version, watched_hash; /* of the library, when its files were last watched */

    struct display *display;
    struct console *console; /* may be NULL */
    struct frame_drawer drawer;
    struct posters posters;
    struct wall_clock wall_clock;
    struct power power;
    enum activity activity;
    /* Until this time, models wait for a GPU whose limits they can be imported for. NEVER_NS once
     * the wait is over. */
    int64_t gpu_awaited_until_ns;

    struct problem_log problems;
    struct notice notice;
    int64_t hud_due_ns; /* when a still picture is next drawn for the HUD's sake */

    bool is_paused, wants_to_quit;
    bool is_after_crash, has_begun;
    int64_t started_ns;
};

/* Returns NULL, having logged why, if -c names a file that cannot be read. */
struct daemon *daemon_create(const struct run_options *options);
void daemon_destroy(struct daemon *daemon);

/* Reads the settings and the content again. */
void daemon_reload(struct daemon *daemon, enum load_cause cause);

/* A gesture_fn. */
void daemon_gesture(void *context, const struct gesture *gesture);

/* The user has switched to another virtual terminal, or back. */
void daemon_leave_console(struct daemon *daemon);
void daemon_return_to_console(struct daemon *daemon);

/* Does whatever is due. Call it after every event, and at the wake time. */
void daemon_run(struct daemon *daemon);
int64_t daemon_wake_ns(const struct daemon *daemon);
