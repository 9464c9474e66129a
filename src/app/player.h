/* The running show: the stage drawn on the display, in the opening hours, for visitors to touch. */
#pragma once

#include "app/notice.h"
#include "app/opening.h"
#include "app/stage.h"
#include "display/display.h"
#include "kms/cec.h"
#include "show/steering.h"

struct player {
    const struct options *options;
    struct config from_file; /* before --set */
    struct config config;
    struct problems mistakes; /* in the main file */
    struct stage *stage;
    struct watch *watch;
    struct notice notice;
    struct opening_hours hours;
    struct cec cec;
    enum toggle tv_told; /* TOGGLE_AUTO while the TV has been told nothing */
    struct steering steering;

    struct display *display;
    struct renderer *renderer; /* for the display's present GL context, or NULL */
    struct console *console;   /* may be NULL */
    enum activity activity;
    bool is_paused, wants_to_quit;
    bool is_after_crash, has_begun;
    struct poster_job *poster_jobs[KMS_ROUTES_MAX];

    /* The show's clock stands still while nobody can see the show. */
    bool is_clock_running;
    int64_t clock_zero_ns, stopped_at_ns;

    int64_t started_ns;
    int64_t next_costly_ns; /* for requests.c */
};

/* Returns NULL, having logged why, if -c names a file that cannot be read. */
struct player *player_create(const struct options *options);
void player_destroy(struct player *player);

/* retry_failed also tries again what failed before and has not changed since. */
void player_reload(struct player *player, bool retry_failed);

/* A gesture_fn. */
void player_gesture(void *context, const struct gesture *gesture);

/* Does whatever is due. Call it after every event, and at the wake time. */
void player_run(struct player *player);
int64_t player_wake_ns(const struct player *player);

/* The show's time at a moment on the monotonic clock. */
int64_t player_time_ns(const struct player *player, int64_t moment_ns);
