/* The running show: the stage drawn on the display. */
#pragma once

#include "app/stage.h"
#include "display/display.h"

struct player {
    const struct options *options;
    struct config config;
    struct problems settings_problems;
    struct stage *stage;
    struct display *display;
    struct renderer *renderer; /* for the display's present GL context, or NULL */
    struct console *console;   /* may be NULL */
    enum activity activity;
    int64_t started_ns;
    int64_t first_frame_ns; /* the show's time 0 */
    int64_t next_costly_ns; /* for requests.c */
};

/* Returns NULL, having logged why, if -c names a file that cannot be read. */
struct player *player_create(const struct options *options);
void player_destroy(struct player *player);

void player_reload(struct player *player);

/* Does whatever is due. Call it after every event, and at the wake time. */
void player_run(struct player *player);
int64_t player_wake_ns(const struct player *player);

/* Draws an output's last frame again, into an image of its mode's size. */
bool player_capture(struct player *player, const struct output *output, struct image *image,
                    struct error *err);
