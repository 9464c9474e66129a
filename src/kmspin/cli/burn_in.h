/* A burn-in: loads the GPU in slices of time, and takes its readings between them. */
#pragma once

#include "base/error.h"
#include "base/screen.h"
#include "base/sensors.h"

struct burn_in_record {
    int64_t elapsed_ns;
    bool was_interrupted;
    struct error trouble;            /* why it could not go on; empty if it could */
    char renderer[128], display[64]; /* display is empty if there is none */
    int passes;                      /* how many times each frame draws the cube */

    uint64_t frames, missed;
    double longest_frame_ms;
    unsigned resets;
    char last_reset[256];
    int64_t pixel_checks, wrong_frames;
    double worst_error;
    struct temperature first_temperature, temperature; /* the second has the worst of each member */
    struct throttling throttling;                      /* cause has the last cause that was seen */
    int64_t settled_kb, resident_kb;                   /* after the first slices, and at the end */
};

/* Runs until the time is over, or until it is interrupted. It logs its progress. */
void burn_in_run(const struct display_config *config, int64_t length_ns,
                 struct burn_in_record *record);
