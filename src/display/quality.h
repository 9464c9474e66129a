/* Holding the frame rate by giving up quality, and taking it back. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Each level includes the economies of those before it, where they are allowed. */
enum quality_level {
    QUALITY_FULL,
    QUALITY_NO_ANTIALIAS,
    QUALITY_LEAN,           /* models have less detail */
    QUALITY_THREE_QUARTERS, /* of the mode's width and height; the plane scales it up */
    QUALITY_HALF_SIZE,
    QUALITY_HALF_RATE,
    QUALITY_LEVEL_COUNT,
};

/* Zero is full quality, with no other level allowed. */
struct quality {
    enum quality_level level;
    unsigned allowed; /* a bit for each level */

    int64_t window_ns;
    int window_frames, window_missed;
    int bad_windows;
    int64_t calm_ns; /* of animation at this level with next to no missed flip */
    int failed_climbs;
    bool is_on_trial; /* it has just climbed to this level */
};

/* Takes one frame of a running animation. Returns whether the level has changed. */
bool quality_observe(struct quality *quality, int64_t interval_ns, int missed);

/* Moves off a level that is no longer allowed. */
void quality_allow(struct quality *quality, unsigned allowed);

bool quality_antialiases(const struct quality *quality);
bool quality_is_lean(const struct quality *quality);
int quality_size_percent(const struct quality *quality);
const char *quality_name(enum quality_level level);
