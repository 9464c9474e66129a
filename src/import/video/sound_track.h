/* A clip's sound track as plain samples, which a child decodes in the sandbox. */
#pragma once

#include "flat/clip.h"

#define SOUND_RATE 48000

/* One moment of 16-bit stereo, which ALSA calls a frame. */
struct sample {
    int16_t left, right;
};

static inline int64_t samples_in(int64_t time_ns) {
    return time_ns / NS_PER_S * SOUND_RATE + time_ns % NS_PER_S * SOUND_RATE / NS_PER_S;
}

struct sound_job {
    const struct clip_order *order;
    int64_t from_ns; /* counted from the start of the first loop */
};

/* A child_fn, for a struct sound_job. It writes a struct error, whose text is empty if all is well,
 * and then samples for ever. Each loop has exactly the length of the picture's loop. */
void sound_track_decode(const void *job, int fd);
