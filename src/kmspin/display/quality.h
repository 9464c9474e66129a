/* Holding the frame rate by giving up quality, and taking it back. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The steps, in the order in which they are tried. Each adds to those that have been taken. */
enum quality_level {
    QUALITY_FULL,
    QUALITY_NO_ANTIALIAS,
    QUALITY_LEAN,           /* models have less detail */
    QUALITY_THREE_QUARTERS, /* of the mode's width and height; the plane scales it up */
    QUALITY_HALF_SIZE,
    QUALITY_HALF_RATE,
    QUALITY_LEVEL_COUNT,
};

/* The turns in which a frame was due, and those in which it came. */
struct tally {
    int turns, frames;
};

/* Zero is full quality, with no step allowed. */
struct quality {
    enum quality_level level;         /* the last of the steps that are taken */
    unsigned allowed, taken, useless; /* a bit for each step */

    int64_t window_ns;
    struct tally window;
    int late_frames;  /* in the window */
    int bad_windows;  /* in a row */
    struct tally bad; /* over those */
    int64_t calm_ns;  /* of animation at this level with next to no missed flip */

    enum quality_level unproven; /* a step that has yet to show that it helps, or QUALITY_FULL */
    double share_before;         /* of turns that had a frame, before the last step */
    int64_t since_useless_ns;

    bool has_climbed; /* and that may still turn out a failure */
    int64_t since_climb_ns;
    int failed_climbs;
};

/* Takes one frame of a running animation. Returns whether the steps have changed. */
bool quality_observe(struct quality *quality, int64_t interval_ns, int missed);

/* For when something else has been done about it. */
void quality_forget_stutter(struct quality *quality);

/* Takes back steps that are no longer allowed. */
void quality_allow(struct quality *quality, unsigned allowed);

bool quality_has_taken(const struct quality *quality, enum quality_level step);
int quality_size_percent(const struct quality *quality);
const char *quality_name(enum quality_level level);
