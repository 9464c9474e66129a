/* Showing fixed scenes on the real display for a while, and measuring them. */
#pragma once

#include "display/display.h"
#include "render/renderer.h"

/* The measurements of the first display. */
struct measurement_result {
    struct kms_route route;
    double expected_fps;
    bool is_paced;
    uint64_t frames, missed;
    unsigned recoveries;
    struct frame_summary times;
    int64_t first_frame_ns; /* on the monotonic clock */
};

struct measurement *measurement_create(const struct display_config *config);
void measurement_destroy(struct measurement *measurement);

/* A NULL scene is the background alone. The first frames, which compile and upload, are not
 * counted. */
bool measurement_run(struct measurement *measurement, const struct scene *scene,
                     int64_t duration_ns, struct measurement_result *result, struct error *err);

struct display_report measurement_report(const struct measurement *measurement);

/* For the report's GPU. It lasts until the next run. */
struct renderer *measurement_renderer(const struct measurement *measurement);

/* See struct cube_layer. */
void measurement_set_load(struct measurement *measurement, int extra_passes);

/* Shows a line of text at the foot of the screen. */
void measurement_say(struct measurement *measurement, const char *text);

/* The cube with these "section.key=value" settings, which end in NULL. */
struct scene measurement_scene(const char *const *arguments, bool is_textured);
