#include "cli/measure.h"

#include <stdlib.h>

#include "assets/builtin.h"
#include "instruments/instruments.h"
#include "settings/settings.h"

#define WARM_UP_FRAMES 4
#define WARM_UP_PATIENCE_NS (30 * NS_PER_S)

struct measurement {
    struct display *display;
    struct renderer *renderer;
    const struct scene *scene;
    struct instruments instruments;
    int extra_passes;
    int64_t started_ns;
};

static void build(struct measurement *measurement, struct viewport viewport, int64_t time_ns,
                  struct draw_list *list) {
    struct composition composition = {.scenes = {*measurement->scene}};
    instruments_compose(&measurement->instruments, &(struct screen_facts){.period_ns = 1}, time_ns,
                        &viewport, &composition);
    scene_build(&composition, &viewport, time_ns, list);
    for (int i = 0; i < list->layer_count; i++)
        if (list->layers[i].kind == LAYER_CUBE)
            list->layers[i].cube.extra_passes = measurement->extra_passes;
}

static void forget_picture(void *context, const struct picture *picture) {
    renderer_forget_picture(((struct measurement *)context)->renderer, picture);
}

static bool paint(void *context, const struct viewport *viewport, int64_t present_ns,
                  struct error *err) {
    struct measurement *measurement = context;
    struct draw_list list = {.background = {0.15F, 0.17F, 0.24F}};
    if (measurement->scene)
        build(measurement, *viewport, present_ns - measurement->started_ns, &list);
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
    measurement->instruments.forgetter = (struct forgetter){measurement, forget_picture};
    measurement->started_ns = clock_now_ns();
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
    instruments_clear(&measurement->instruments);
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
    struct display_report before = measurement_report(measurement);
    int64_t deadline_ns = clock_now_ns() + WARM_UP_PATIENCE_NS;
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

struct renderer *measurement_renderer(const struct measurement *measurement) {
    return measurement->renderer;
}

void measurement_set_load(struct measurement *measurement, int extra_passes) {
    measurement->extra_passes = extra_passes;
}

void measurement_say(struct measurement *measurement, const char *text) {
    instruments_set(&measurement->instruments, PATTERN_NONE, false, text);
}

struct scene measurement_scene(const char *const *arguments, bool is_textured) {
    struct settings settings;
    settings_set_defaults(&settings);
    for (; *arguments; arguments++)
        settings_apply_argument(&settings, *arguments, &(struct error){0});
    settings_finish(&settings);
    struct scene scene = {.look = settings.item.look};
    for (int face = 0; is_textured && face < FACE_COUNT; face++)
        scene.faces[face] = builtin_picture();
    return scene;
}
