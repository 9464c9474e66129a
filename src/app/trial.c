#include "app/trial.h"

#include <stdlib.h>

#include "base/clock.h"
#include "render/renderer.h"

#define WARM_UP_FRAMES 4
#define WARM_UP_PATIENCE_NS (30 * NS_PER_S)

struct trial {
    struct display *display;
    struct renderer *renderer;
    const struct scene *scene;
    int64_t started_ns;
};

static bool paint(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err) {
    struct trial *trial = context;
    struct draw_list list = {.background = {0.15F, 0.17F, 0.24F}};
    if (trial->scene)
        scene_build(&(struct staging){.scenes = {*trial->scene}}, viewport,
                    present_ns - trial->started_ns, &list);
    return renderer_draw(trial->renderer, &list, err);
}

static void forget_gpu(void *context) {
    struct trial *trial = context;
    renderer_destroy(trial->renderer);
    trial->renderer = renderer_create();
}

struct trial *trial_create(const struct display_wish *wish) {
    struct trial *trial = alloc_zeroed(1, sizeof *trial);
    trial->renderer = renderer_create();
    struct painter painter = {.context = trial, .paint = paint, .forget_gpu = forget_gpu};
    struct display_wish fixed = *wish; /* what is measured must not change under the measuring */
    fixed.quality = QUALITY_WISH_FULL;
    trial->display = display_create(&fixed, &painter, -1);
    display_set_activity(trial->display, ACTIVITY_MOVING);
    return trial;
}

void trial_destroy(struct trial *trial) {
    display_destroy(trial->display);
    renderer_destroy(trial->renderer);
    free(trial);
}

static bool step(struct trial *trial, int64_t deadline_ns, struct error *err) {
    int64_t wake_ns = display_wake_ns(trial->display);
    clock_wait(display_fd(trial->display), MIN_OF(wake_ns, deadline_ns));
    display_run(trial->display);
    struct display_report report = trial_report(trial);
    return report.state != DISPLAY_WAITING || error_set(err, "%s", report.reason);
}

bool trial_run(struct trial *trial, const struct scene *scene, int64_t duration_ns,
               struct trial_result *result, struct error *err) {
    *result = (struct trial_result){0};
    trial->scene = scene;
    trial->started_ns = clock_now_ns();
    struct display_report before = trial_report(trial);
    int64_t deadline_ns = trial->started_ns + WARM_UP_PATIENCE_NS;
    while (trial_report(trial).frames < before.frames + WARM_UP_FRAMES) {
        if (clock_now_ns() >= deadline_ns)
            return error_set(err, "frames do not reach the screen");
        if (!step(trial, deadline_ns, err))
            return false;
        if (!result->first_frame_ns && trial_report(trial).frames > before.frames)
            result->first_frame_ns = clock_now_ns();
    }

    before = trial_report(trial);
    before.outputs[0]->stats = (struct frame_stats){0};
    for (deadline_ns = clock_now_ns() + duration_ns; clock_now_ns() < deadline_ns;)
        if (!step(trial, deadline_ns, err))
            return false;
    struct display_report after = trial_report(trial);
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

struct display_report trial_report(const struct trial *trial) {
    return display_report(trial->display);
}
