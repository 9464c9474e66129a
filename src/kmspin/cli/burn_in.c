#include "cli/burn_in.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/interruption.h"
#include "cli/measure.h"
#include "cli/pixel_check.h"
#include "kms/search.h"

#define SLICE_MIN_NS (NS_PER_S / 4)
#define SLICE_MAX_NS (2 * NS_PER_S)
#define SLICES_WANTED 20
#define PROGRESS_EVERY_NS (10 * NS_PER_S)
#define PASSES_MAX 4096
/* The load is this share of the most that kept up the frame rate, so that a missed flip means that
 * the board has become slower. */
#define LOAD_PERCENT 75
#define HEADLESS_WIDTH_PX 1280
#define HEADLESS_HEIGHT_PX 720

struct burn_in {
    struct burn_in_record *record;
    struct scene scene;
    int64_t started_ns, length_ns, told_ns;
    int64_t first_throttle_events, last_kb;

    struct measurement *measurement; /* or, with no display, the three members below */
    struct gpu *gpu;
    struct renderer *renderer;
    struct image image;
};

/* ---- With no display ---- */

static bool start_gpu(struct burn_in *burn) {
    renderer_destroy(burn->renderer);
    gpu_destroy(burn->gpu);
    burn->renderer = renderer_create();
    return (burn->gpu = gpu_create_offscreen(&burn->record->trouble));
}

static bool load_gpu_alone(struct burn_in *burn, int64_t slice_ns) {
    struct burn_in_record *record = burn->record;
    const struct viewport viewport = {HEADLESS_WIDTH_PX, HEADLESS_HEIGHT_PX, .antialias = true};
    for (int64_t end_ns = clock_now_ns() + slice_ns; clock_now_ns() < end_ns; record->frames++) {
        struct error err = {"the GL context was lost", 0, 0};
        if (capture_frame(burn->gpu, burn->renderer, &(struct composition){.scenes = {burn->scene}},
                          &viewport, clock_now_ns() - burn->started_ns, &burn->image, &err) &&
            !gpu_is_lost(burn->gpu))
            continue;
        record->resets++;
        text_format(record->last_reset, sizeof record->last_reset, "%s", err.text);
        return start_gpu(burn);
    }
    return true;
}

/* ---- On a display ---- */

static bool show_for(struct burn_in *burn, int passes, int64_t slice_ns,
                     struct measurement_result *result) {
    struct burn_in_record *record = burn->record;
    measurement_set_load(burn->measurement, passes - 1);
    bool ok = measurement_run(burn->measurement, &burn->scene, slice_ns, result, &record->trouble);
    struct display_report report = measurement_report(burn->measurement);
    record->resets = report.recoveries;
    text_format(record->last_reset, sizeof record->last_reset, "%s", report.last_recovery);
    if (ok)
        kms_route_title(&result->route, record->display, sizeof record->display);
    return ok;
}

/* Takes at most a quarter of the time. */
static bool find_load(struct burn_in *burn) {
    log_info("burn-in: finding the load that this board can keep up");
    int kept_up = 1;
    for (int passes = 2; passes <= PASSES_MAX && !interruption_has_come() &&
                         clock_now_ns() - burn->started_ns < burn->length_ns / 4;
         passes += passes / 2) {
        struct measurement_result result;
        if (!show_for(burn, passes, SLICE_MIN_NS, &result))
            return false;
        if (result.missed > 1 || result.times.fps < 0.85 * result.expected_fps)
            break;
        kept_up = passes;
    }
    burn->record->passes = MAX_OF(kept_up * LOAD_PERCENT / 100, 1);
    return true;
}

static bool load_display(struct burn_in *burn, int64_t slice_ns) {
    struct burn_in_record *record = burn->record;
    struct measurement_result result;
    if (!show_for(burn, record->passes, slice_ns, &result))
        return false;
    record->frames += result.frames;
    record->missed += result.missed;
    record->longest_frame_ms = fmax(record->longest_frame_ms, result.times.max_ms);
    return true;
}

/* ---- Between two slices ---- */

static void check_pixels(struct burn_in *burn) {
    struct burn_in_record *record = burn->record;
    struct gpu *gpu = burn->measurement ? measurement_report(burn->measurement).gpu : burn->gpu;
    if (!gpu) /* it is being reset, which has been counted */
        return;
    text_format(record->renderer, sizeof record->renderer, "%s", gpu_info(gpu)->renderer);
    double error = 0;
    bool has_drawn = pixel_check_run(
        gpu, burn->measurement ? measurement_renderer(burn->measurement) : burn->renderer,
        record->pixel_checks++, &error, &(struct error){0});
    record->wrong_frames += !has_drawn || error > PIXEL_ERROR_ALLOWED;
    record->worst_error = fmax(record->worst_error, error);
}

static void read_sensors(struct burn_in *burn) {
    struct burn_in_record *record = burn->record;
    struct temperature now = sensors_temperature(), *worst = &record->temperature;
    if (now.is_known)
        *worst = (struct temperature){true, fmax(now.hottest_c, worst->hottest_c),
                                      now.is_too_hot || worst->is_too_hot};
    struct throttling throttling = sensors_throttling();
    if (throttling.events > burn->first_throttle_events)
        text_format(throttling.cause, sizeof throttling.cause,
                    "the processor has slowed itself down %" PRId64 " times",
                    throttling.events - burn->first_throttle_events);
    if (!record->throttling.cause[0] || throttling.cause[0])
        record->throttling = throttling;
    /* Each shader has been compiled after those first views. The allocator may hold a few freed
     * frames at one reading, and not at the next. */
    int64_t now_kb = sensors_resident_kb();
    record->resident_kb = burn->last_kb ? MIN_OF(burn->last_kb, now_kb) : now_kb;
    burn->last_kb = now_kb;
    if (record->pixel_checks <= PIXEL_CHECK_BASIC_VIEWS)
        record->settled_kb = MAX_OF(record->settled_kb, now_kb);
}

static void tell_progress(struct burn_in *burn) {
    const struct burn_in_record *record = burn->record;
    char line[256];
    text_format(line, sizeof line,
                "burn-in: %" PRId64 " of %" PRId64 " s, %" PRIu64 " frames, %" PRIu64
                " missed, %" PRId64 " wrong, %u resets",
                record->elapsed_ns / NS_PER_S, burn->length_ns / NS_PER_S, record->frames,
                record->missed, record->wrong_frames, record->resets);
    if (record->temperature.is_known)
        text_append(line, sizeof line, ", up to %.1f C", record->temperature.hottest_c);
    if (burn->measurement)
        measurement_say(burn->measurement, line);
    if (record->elapsed_ns - burn->told_ns >= MIN_OF(PROGRESS_EVERY_NS, burn->length_ns / 4)) {
        burn->told_ns = record->elapsed_ns;
        log_info("%s", line);
    }
}

/* ---- The whole run ---- */

/* A display that another program owns still counts, so that the run fails and says why. */
static void find_displays(const struct display_config *config, struct kms_plan *plan) {
    struct kms_search search;
    kms_search_devices(config, NULL, &search);
    if (search.count > 0)
        kms_plan_make(&search.devices[search.best]->found, config, NULL, plan);
    kms_search_end(&search);
}

static bool start(struct burn_in *burn, const struct display_config *config) {
    struct kms_plan plan = {0};
    find_displays(config, &plan);
    if (!kms_plan_is_as_asked(&plan, config, &burn->record->trouble))
        return false;
    if (plan.count > 0) {
        burn->measurement = measurement_create(config);
        return find_load(burn);
    }
    log_warn("there is no display, so the GPU draws into memory and no flips are checked");
    burn->image = (struct image){HEADLESS_WIDTH_PX, HEADLESS_HEIGHT_PX,
                                 alloc_zeroed((size_t)HEADLESS_WIDTH_PX * HEADLESS_HEIGHT_PX, 4)};
    return start_gpu(burn);
}

void burn_in_run(const struct display_config *config, int64_t length_ns,
                 struct burn_in_record *record) {
    static const char *const large_cube[] = {"material.shading=blinn", "object.size=1.5", NULL};
    *record = (struct burn_in_record){.passes = 1, .first_temperature = sensors_temperature()};
    struct burn_in burn = {record, measurement_scene(large_cube, true), clock_now_ns(), length_ns,
                           .first_throttle_events = sensors_throttling().events};
    int64_t slice_ns = CLAMP_TO(length_ns / SLICES_WANTED, SLICE_MIN_NS, SLICE_MAX_NS);
    for (bool ok = start(&burn, config);
         ok && !interruption_has_come() && record->elapsed_ns < length_ns;) {
        ok = burn.measurement ? load_display(&burn, slice_ns) : load_gpu_alone(&burn, slice_ns);
        if (ok)
            check_pixels(&burn);
        read_sensors(&burn);
        record->elapsed_ns = clock_now_ns() - burn.started_ns;
        tell_progress(&burn);
    }
    record->was_interrupted = interruption_has_come() && record->elapsed_ns < length_ns;
    if (burn.measurement)
        measurement_destroy(burn.measurement);
    renderer_destroy(burn.renderer);
    gpu_destroy(burn.gpu);
    free(burn.image.pixels);
}
