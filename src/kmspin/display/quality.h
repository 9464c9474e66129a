/* Keeps up the frame rate by lowering quality step by step, and raises quality again when the load
 * allows. Frames are judged in windows of about a second. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The steps down, in the order in which they are tried. Each step adds to the steps already
 * taken. */
enum quality_level {
    QUALITY_FULL,
    QUALITY_SHADERS_70, /* percent of their width and height */
    QUALITY_SHADERS_50,
    QUALITY_SHADERS_25,
    QUALITY_NO_ANTIALIAS,
    QUALITY_LEAN,           /* models have less detail */
    QUALITY_THREE_QUARTERS, /* of the mode's width and height; the plane scales it up */
    QUALITY_HALF_SIZE,
    QUALITY_HALF_RATE,
    QUALITY_LEVEL_COUNT,
};

#define QUALITY_SHADER_STEPS                                                                       \
    (1U << QUALITY_SHADERS_70 | 1U << QUALITY_SHADERS_50 | 1U << QUALITY_SHADERS_25)

/* A slot is a moment at which a frame was due. frames counts the slots that got their frame. */
struct tally {
    int slots, frames;
};

/* A zeroed struct is full quality, with no step allowed. */
struct quality {
    enum quality_level level;         /* the last of the steps that are taken */
    unsigned allowed, taken, useless; /* a bit for each step */

    int64_t window_ns;
    struct tally window;
    int late_frames;  /* in the window */
    int bad_windows;  /* in a row */
    struct tally bad; /* summed over the bad windows */
    int64_t calm_ns;  /* time at this level with next to no missed flip */

    enum quality_level unproven; /* a step that has yet to show that it helps, or QUALITY_FULL */
    double share_before;         /* of slots that got a frame, before the last step */
    int64_t since_useless_ns;

    bool has_climbed; /* a step was taken back, and that is still on trial */
    int64_t since_climb_ns;
    int failed_climbs;
};

/* Records one frame of a running animation. Returns whether the steps have changed. */
bool quality_observe(struct quality *quality, int64_t interval_ns, int missed);

/* Call this after trying another cure for the stutter, such as drawing ahead. */
void quality_forget_stutter(struct quality *quality);

/* Takes back steps that are no longer allowed. */
void quality_allow(struct quality *quality, unsigned allowed);

bool quality_has_taken(const struct quality *quality, enum quality_level step);
int quality_shader_percent(const struct quality *quality);
int quality_size_percent(const struct quality *quality);
const char *quality_name(enum quality_level level);
