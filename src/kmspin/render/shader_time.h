/* The time that an owner's shader sees. A float cannot count a month in steps of a frame, so the
 * time starts again from 0 after a period that suits the GPU's floats. */
#pragma once

#include <stdint.h>

struct shader_time {
    float seconds;
    /* For a moment after each new start, the picture fades in over what it would have been. This is
     * that other time, and its share of the picture, which is 0 at all other moments. */
    float earlier_seconds, earlier_share;
};

/* It asks the current GL context about its floats. */
struct shader_time shader_time_at(int64_t time_ns);
