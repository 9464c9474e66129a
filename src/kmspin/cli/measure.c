#include "cli/measure.h"

#include <stdlib.h>

#include "base/clock.h"
#include "render/renderer.h"

#define WARM_UP_FRAMES 4
#define WARM_UP_PATIENCE_NS (30 * NS_PER_S)

struct measurement {
    struct display *display;
    struct renderer *renderer;
    const struct scene *scene;
    int64_t started_ns;
};

static bool paint(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err) {
    struct measurement *measurement = context;
    struct draw_list list = {.background = {0.15F, 0.17F, 0.24F}};
    if (measurement->scene)
        scene_build(&(struct composition){.scenes = {*measurement->scene}}, viewport,
                    present_ns - measurement->started_ns, &list);
    struct draw_failure failure;
    if (renderer_draw(measurement->renderer, &list, &failure))
        return true;
    *err = failure.error;
    return false;
}

static void forget_gpu(void *context) {
    struct measurement *measurement = context;
    renderer_destroy(measurement->renderer);
    measurement->renderer = renderer_create();
}

struct measurement *measurement_create(const struct display_config *config) {
    struct measurement *measurement = alloc_zeroed(1, sizeof *measurement);
    measurement->renderer = renderer_create();
    struct painter painter = {.context = measurement, .paint = paint, .forget_gpu = forget_gpu};
    /* The quality must not adapt while it is being measured. */
    struct display_config fixed = *config;
    fixed.quality = QUALITY_CONFIG_FULL;
    measurement->display = display_create(&fixed, &painter, -1);
    display_set_activity(measurement->display, ACTIVITY_MOVING);
    return measurement;
}

void measurement_destroy(struct measurement *measurement) {
    display_destroy(measurement->display);
    renderer_destroy(measurement->renderer);
    free(measurement);
}

static bool step(struct measurement *measurement, int64_t deadline_ns, struct error *err) {
    int64_t wake_ns = display_wake_ns(measurement->display);
    clock_wait(display_fd(measurement->display), MIN_OF(wake_ns, deadline_ns));
    display_run(measurement->display);
    struct display_report report = measurement_report(measurement);
    return report.state != DISPLAY_WAITING || error_set(err, "%s", report.reason);
}

bool measurement_run(struct measurement *measurement, const struct scene *scene,
                     int64_t duration_ns, struct measurement_result *result, struct error *err) {
    *result = (struct measurement_result){0};
    measurement->scene = scene;
    measurement->started_ns = clock_now_ns();
    struct display_report before = measurement_report(measurement);
    int64_t deadline_ns = measurement->started_ns + WARM_UP_PATIENCE_NS;
    while (measurement_report(measurement).frames < before.frames + WARM_UP_FRAMES) {
        if (clock_now_ns() >= deadline_ns)
            return error_set(err, "frames do not reach the screen");
        if (!step(measurement, deadline_ns, err))
            return false;
        if (!result->first_frame_ns && measurement_report(measurement).frames > before.frames)
            result->first_frame_ns = clock_now_ns();
    }

    before = measurement_report(measurement);
    before.outputs[0]->stats = (struct frame_stats){0};
    for (deadline_ns = clock_now_ns() + duration_ns; clock_now_ns() < deadline_ns;)
        if (!step(measurement, deadline_ns, err))
            return false;
    struct display_report after = measurement_report(measurement);
    if (after.output_count == 0)
        return error_set(err, "the display went away");

    const struct output *output = after.outputs[0];
    result->route = output->route;
    result->expected_fps = mode_refresh_hz(&output->route.mode) / output->clock.divisor;
    result->is_paced = output->clock.is_paced;
    result->frames = output->stats.frames;
    result->missed = output->stats.missed;
    result->recoveries = after.recoveries - before.recoveries;
    result->times = frame_stats_summary(&output->stats);
    return true;
}

struct display_report measurement_report(const struct measurement *measurement) {
    return display_report(measurement->display);
}
