/* Showing fixed scenes on the real display for a while, and measuring them. */
#pragma once

#include "display/display.h"
#include "scene/scene.h"

/* Of the first display. */
struct trial_result {
    struct kms_route route;
    double expected_fps;
    bool is_paced;
    uint64_t frames, missed;
    unsigned recoveries;
    struct frame_summary times;
    int64_t first_frame_ns; /* on the monotonic clock */
};

struct trial *trial_create(const struct display_wish *wish);
void trial_destroy(struct trial *trial);

/* A NULL scene is the background alone. The first frames, which compile and upload, do not count.
 */
bool trial_run(struct trial *trial, const struct scene *scene, int64_t duration_ns,
               struct trial_result *result, struct error *err);

struct display_report trial_report(const struct trial *trial);
