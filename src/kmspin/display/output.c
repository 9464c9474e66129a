#include "display/output.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/gpu_budget.h"
#include "kms/framebuffer.h"

/* How long to wait for a flip event. That is enough for the slowest real frame, and still lets the
 * picture recover within two seconds. */
#define FLIP_PATIENCE_NS NS_PER_S

#define SHADER_SHARE 0.6 /* of a frame's time, which leaves enough for all else */

/* The factor 0.99 lets max_fps = 30 mean every second refresh at 60.05 Hz. */
static int wanted_divisor(const struct kms_route *route) {
    double most = route->config.max_fps;
    return most > 0 ? (int)ceil(mode_refresh_hz(&route->mode) / fmax(most, 0.1) * 0.99) : 1;
}

static void restart_clock(struct output *output) {
    bool is_halved = quality_has_taken(&output->quality, QUALITY_HALF_RATE);
    output->clock = frame_clock_start(mode_refresh_hz(&output->route.mode),
                                      is_halved ? 2 : wanted_divisor(&output->route));
    output->is_in_motion = false;
}

struct output *output_create(struct kms_device *device, const struct kms_route *route) {
    struct output *output = alloc_zeroed(1, sizeof *output);
    output->route = *route;
    output->chain.device = device;
    output->change_ns = NEVER_NS;
    output_reset(output);
    return output;
}

void output_destroy(struct output *output) {
    if (!output)
        return;
    planes_clear(&output->planes, output->chain.device);
    swapchain_clear(&output->chain);
    free(output);
}

static void discard_drawn(struct output *output) {
    swapchain_discard_drawn(&output->chain);
    planes_discard_drawn(&output->planes);
    output->underlay_key = 0;
}

void output_reset(struct output *output) {
    /* With a flip pending, either buffer may be on screen. The kernel keeps both alive by itself,
     * but neither may be drawn into again, so the modeset gets a new surface. */
    if (output->state == OUTPUT_FLIP_PENDING) {
        swapchain_drop_surface(&output->chain);
        swapchain_mark_shown(&output->chain);
        planes_keep_queued(&output->planes);
    }
    discard_drawn(output);
    output->state = OUTPUT_UNSET;
    output->retry_ns = output->deadline_ns = 0;
    restart_clock(output);
}

void output_follow(struct output *output, const struct kms_route *route) {
    struct kms_route before = output->route;
    output->route = *route;
    output->is_stale = true;
    if (!mode_equal(&before.mode, &route->mode) || before.crtc_id != route->crtc_id ||
        before.plane_id != route->plane_id || before.avoid_modifiers != route->avoid_modifiers) {
        output_reset(output);
        swapchain_drop_surface(&output->chain);
    } else if (before.config.max_fps != route->config.max_fps) {
        restart_clock(output);
    }
}

bool output_is_lit(const struct output *output) {
    return output->state != OUTPUT_UNSET && output->state != OUTPUT_STUCK;
}

struct viewport output_best_viewport(const struct output *output) {
    const struct kms_route *route = &output->route;
    double frame_us = 1e6 * wanted_divisor(route) / mode_refresh_hz(&route->mode);
    return (struct viewport){route->mode.hdisplay,
                             route->mode.vdisplay,
                             route->quarter_turns,
                             route->config.margin_percent,
                             .antialias = route->config.antialias != TOGGLE_OFF,
                             .connector_id = route->connector_id,
                             .shader_budget_us =
                                 output->may_adapt ? (int)(frame_us * SHADER_SHARE) : 0};
}

struct viewport output_viewport(const struct output *output) {
    struct viewport viewport = output_best_viewport(output);
    if (!output->is_at_rest) {
        viewport.antialias &= !quality_has_taken(&output->quality, QUALITY_NO_ANTIALIAS);
        viewport.shader_percent = quality_shader_percent(&output->quality);
        viewport.is_lean = quality_has_taken(&output->quality, QUALITY_LEAN);
        viewport.shrunk_percent = quality_size_percent(&output->quality) % 100;
    }
    return viewport;
}

bool output_multisamples(const struct output *output, const struct gpu_info *gpu, bool is_at_rest) {
    enum toggle config = output->route.config.antialias;
    bool is_costly = gpu->budget.is_multisampling_costly;
    bool is_given_up = !is_at_rest && quality_has_taken(&output->quality, QUALITY_NO_ANTIALIAS);
    return output->has_depth &&
           (config == TOGGLE_ON || (config == TOGGLE_AUTO && !is_costly && !is_given_up));
}

void output_set_adapting(struct output *output, bool may_adapt) {
    const struct output_config *config = &output->route.config;
    bool may_shrink = !config->mode.width_px && !output->cannot_scale;
    unsigned allowed = (unsigned)(config->antialias == TOGGLE_AUTO) << QUALITY_NO_ANTIALIAS |
                       output->content_steps | (unsigned)may_shrink << QUALITY_THREE_QUARTERS |
                       (unsigned)may_shrink << QUALITY_HALF_SIZE |
                       (unsigned)(config->max_fps == 0) << QUALITY_HALF_RATE;
    unsigned before = output->quality.taken;
    output->may_adapt = may_adapt;
    quality_allow(&output->quality, may_adapt ? allowed : 0);
    if (output->quality.taken != before)
        restart_clock(output);
}

/* The kernel can be asked whether the plane scales only once a frame is on screen. */
static void mark_lit(struct output *output) {
    swapchain_mark_queued(&output->chain);
    swapchain_mark_shown(&output->chain);
    planes_mark_shown(&output->planes, output->chain.device);
    output->state = OUTPUT_IDLE;
    output->cannot_scale =
        output->cannot_scale ||
        !kms_can_scale(output->chain.device, &output->route, &output->chain.shown.frame);
    output_set_adapting(output, output->may_adapt);
}

static void show_poster(void *context, screen_fill_fn *fill, const void *poster) {
    struct output *output = context;
    struct swapchain *chain = &output->chain;
    struct kms_frame *frame = &chain->drawn.frame;
    /* The GPU's first frame will meet the same error, and handle it. */
    struct error ignored;
    *frame = (struct kms_frame){0, output->route.mode.hdisplay, output->route.mode.vdisplay, NULL};
    frame->fb_id = kms_fb_create_filled(chain->device, frame->width_px, frame->height_px, fill,
                                        poster, &ignored);
    output->had_poster =
        frame->fb_id && kms_modeset(chain->device, &output->route, frame, &ignored);
    if (output->had_poster)
        mark_lit(output);
    else
        swapchain_discard_drawn(chain);
    output->is_stale = true;
}

void output_try_poster(struct output *output, const struct painter *painter) {
    struct viewport viewport = output_best_viewport(output);
    if (painter->offer_poster && output->state == OUTPUT_UNSET)
        painter->offer_poster(painter->context, &output->route, &viewport, show_poster, output);
}

static bool has_drawn_frame(const struct output *output) {
    return output->chain.drawn.frame.fb_id || output->planes.drawn;
}

static bool wants_frame(const struct output *output, enum activity activity) {
    return activity == ACTIVITY_MOVING || (activity == ACTIVITY_STILL && output->is_stale);
}

static int64_t draw_ns(const struct output *output, enum activity activity) {
    if (activity == ACTIVITY_NOT_READY || has_drawn_frame(output))
        return NEVER_NS;
    if (!output_is_lit(output))
        return output->retry_ns;
    bool may_draw_ahead =
        output->draws_ahead && output->clock.is_paced && activity == ACTIVITY_MOVING;
    if (output->state == OUTPUT_FLIP_PENDING && !may_draw_ahead)
        return NEVER_NS;
    int64_t due_ns = wants_frame(output, activity)
                         ? frame_clock_due_ns(&output->clock)
                         : frame_clock_change_ns(&output->clock, output->change_ns);
    return MAX_OF(due_ns, output->retry_ns);
}

int64_t output_wake_ns(const struct output *output, enum activity activity) {
    int64_t wake_ns = draw_ns(output, activity);
    return output->state == OUTPUT_FLIP_PENDING ? MIN_OF(wake_ns, output->deadline_ns) : wake_ns;
}

int64_t output_flip_ns(const struct output *output) {
    return output->state == OUTPUT_IDLE && has_drawn_frame(output)
               ? frame_clock_commit_ns(&output->clock)
               : NEVER_NS;
}

int64_t output_next_vblank_ns(const struct output *output, enum activity activity,
                              int64_t after_ns) {
    int64_t now_ns = clock_now_ns();
    bool is_overdue =
        output->clock.queued_ns && now_ns > output->clock.queued_ns + 4 * output->clock.period_ns;
    if (!output_is_lit(output) || !output->clock.is_paced || is_overdue ||
        now_ns < output->retry_ns || !(has_drawn_frame(output) || wants_frame(output, activity)))
        return NEVER_NS;
    return frame_clock_next_ns(&output->clock, after_ns, has_drawn_frame(output));
}

static enum output_fault blame_device(const struct error *err) {
    switch (err->code) {
    case ENODEV:
    case EACCES:
    case EPERM:
        return FAULT_DEVICE;
    case ENOMEM:
        return FAULT_NO_MEMORY;
    case ENOSPC:
        return FAULT_NO_BANDWIDTH;
    default:
        return FAULT_REFUSED;
    }
}

static enum output_fault draw_with_gpu(struct output *output, struct gpu *gpu,
                                       const struct painter *painter, struct viewport viewport,
                                       struct error *err) {
    struct swapchain *chain = &output->chain;
    int percent = viewport.shrunk_percent ? viewport.shrunk_percent : 100;
    struct surface_spec spec = {viewport.width_px * percent / 100,
                                viewport.height_px * percent / 100,
                                output_multisamples(output, gpu_info(gpu), output->is_at_rest)};
    bool drawn =
        swapchain_begin(chain, gpu, &output->route, spec, err) &&
        painter->paint(painter->context, &viewport, frame_clock_paint_ns(&output->clock), err);
    if (gpu_is_lost(gpu)) {
        error_set(err, "the GL context was lost");
        return FAULT_GPU;
    }
    if (drawn && swapchain_finish(chain, err))
        return FAULT_NONE;
    return err->code && !gpu_is_lost(gpu) ? blame_device(err) : FAULT_GPU;
}

static enum output_fault draw(struct output *output, struct gpu *gpu, const struct painter *painter,
                              enum activity activity, struct error *err) {
    struct viewport viewport = output_viewport(output);
    output->drawn_for_ns = frame_clock_begin(
        &output->clock, clock_now_ns(), activity == ACTIVITY_STILL ? output->change_ns : NEVER_NS);
    struct plane_stack stack;
    viewport.is_underlay =
        output->may_use_planes && output->state == OUTPUT_IDLE && painter->stack &&
        painter->stack(painter->context, &viewport, frame_clock_paint_ns(&output->clock), &stack) &&
        planes_draw(&output->planes, output->chain.device, &output->route, &stack,
                    output->chain.shown.frame);
    uint64_t underlay_key = viewport.is_underlay ? stack.underlay_key : 0;
    enum output_fault fault = FAULT_NONE;
    if (!viewport.is_underlay || (underlay_key && underlay_key != output->underlay_key)) {
        output->underlay_key = underlay_key;
        fault = draw_with_gpu(output, gpu, painter, viewport, err);
    }
    if (fault != FAULT_NONE)
        discard_drawn(output);
    output->change_ns =
        painter->next_change_ns ? painter->next_change_ns(painter->context) : NEVER_NS;
    return fault;
}

static enum output_fault mend(struct output *output, enum output_state state, const char *cause) {
    log_limited(&output->mend_log, clock_now_ns(), LEVEL_WARNING, "%s: %s; setting the mode again",
                output->route.name, cause);
    output_reset(output);
    output->state = state;
    return FAULT_MENDED;
}

/* Returns whether the graphics device has now been busy for too long. */
static bool wait_while_busy(struct output *output) {
    int64_t now_ns = clock_now_ns();
    output->retry_ns = now_ns + output->clock.period_ns;
    if (!output->deadline_ns)
        output->deadline_ns = now_ns + FLIP_PATIENCE_NS / 2;
    return now_ns >= output->deadline_ns;
}

static enum output_fault set_mode(struct output *output, struct error *err) {
    struct swapchain *chain = &output->chain;
    /* With the mode unchanged, the kernel would otherwise skip the steps that unstick a driver. */
    if (output->state == OUTPUT_STUCK)
        kms_switch_off(chain->device, &output->route, err);
    output->state = OUTPUT_UNSET;
    if (!kms_modeset(chain->device, &output->route, &chain->drawn.frame, err)) {
        swapchain_discard_drawn(chain);
        if (err->code != EBUSY)
            return blame_device(err);
        if (wait_while_busy(output))
            output->retry_ns += FLIP_PATIENCE_NS / 2;
        return FAULT_NONE;
    }
    mark_lit(output);
    output->deadline_ns = 0;
    output->is_stale = false;
    output->stats.frames++;
    return FAULT_NONE;
}

static enum output_fault mend_refused_flip(struct output *output, struct error *err) {
    output->is_stale = true;
    bool is_for_planes =
        output->planes.drawn && err->code != EBUSY && blame_device(err) != FAULT_DEVICE;
    if (is_for_planes)
        planes_refuse_drawn(&output->planes);
    discard_drawn(output);
    if (is_for_planes) /* the next frame is drawn with GL */
        return FAULT_NONE;
    if (err->code == EBUSY)
        return wait_while_busy(output)
                   ? mend(output, OUTPUT_STUCK, "the graphics device stays busy")
                   : FAULT_NONE;
    if (blame_device(err) != FAULT_REFUSED)
        return blame_device(err);
    /* Something else changed the CRTC. If this was the first flip since a modeset, another modeset
     * will not help much, so leave time between them. */
    bool ever_flipped = output->clock.has_flipped;
    mend(output, OUTPUT_UNSET, err->text);
    output->retry_ns = ever_flipped ? 0 : clock_now_ns() + FLIP_PATIENCE_NS / 2;
    return FAULT_MENDED;
}

enum output_fault output_flip(struct output *const *outputs, int count, struct error *err) {
    static uint32_t last_serial;
    const struct kms_route *routes[KMS_ROUTES_MAX] = {0};
    struct kms_frame frames[KMS_ROUTES_MAX] = {0};
    for (int i = 0; i < count; i++) {
        routes[i] = &outputs[i]->route;
        const struct swapchain *chain = &outputs[i]->chain;
        frames[i] = chain->drawn.frame.fb_id ? chain->drawn.frame : chain->shown.frame;
        frames[i].planes = outputs[i]->planes.drawn ? &outputs[i]->planes.commit : NULL;
    }
    if (!kms_flip(outputs[0]->chain.device, routes, frames, count, ++last_serial, err))
        return count == 1 ? mend_refused_flip(outputs[0], err) : FAULT_REFUSED;
    int64_t now_ns = clock_now_ns();
    for (int i = 0; i < count; i++) {
        struct output *output = outputs[i];
        swapchain_mark_queued(&output->chain);
        planes_mark_queued(&output->planes);
        frame_clock_queued(&output->clock, now_ns);
        output->is_queued_for_change = output->clock.is_for_change;
        output->queued_for_ns = output->drawn_for_ns;
        output->serial = last_serial;
        output->state = OUTPUT_FLIP_PENDING;
        output->deadline_ns = now_ns + MAX_OF(FLIP_PATIENCE_NS, 4 * output->clock.period_ns);
    }
    return FAULT_NONE;
}

enum output_fault output_run(struct output *output, struct gpu *gpu, const struct painter *painter,
                             enum activity activity, struct error *err) {
    output->is_in_motion &= activity == ACTIVITY_MOVING;
    bool is_pending = output->state == OUTPUT_FLIP_PENDING;
    if (is_pending && clock_now_ns() >= output->deadline_ns)
        return mend(output, OUTPUT_STUCK, "a flip was never reported");
    if (clock_now_ns() < draw_ns(output, activity))
        return FAULT_NONE;
    enum output_fault fault = draw(output, gpu, painter, activity, err);
    if (is_pending && fault == FAULT_NO_MEMORY) {
        output->draws_ahead = false;
        output->lacks_third_buffer = true;
        return FAULT_NONE;
    }
    if (fault != FAULT_NONE)
        return fault;
    if (!output_is_lit(output))
        return set_mode(output, err);
    output->is_stale = false;
    return FAULT_NONE;
}

void output_flipped(struct output *output, const struct kms_flip *flip) {
    if (output->state != OUTPUT_FLIP_PENDING || flip->serial != output->serial ||
        (flip->crtc_id && flip->crtc_id != output->route.crtc_id))
        return;
    swapchain_mark_shown(&output->chain);
    planes_mark_shown(&output->planes, output->chain.device);
    output->state = OUTPUT_IDLE;
    output->deadline_ns = 0;
    output->flips++;
    output->stats.frames++;

    /* A driver with no vertical blank may give no time, or one from another clock. */
    int64_t now_ns = clock_now_ns();
    int64_t time_ns = llabs(flip->time_ns - now_ns) < FLIP_PATIENCE_NS ? flip->time_ns : now_ns;
    output->stats.on_time += llabs(time_ns - output->queued_for_ns) < NS_PER_MS;
    int64_t interval_ns = time_ns - output->clock.flip_ns;
    int missed = frame_clock_flipped(&output->clock, flip->sequence, time_ns);
    bool was_in_motion = output->is_in_motion;
    output->is_in_motion = true;
    if (output->is_queued_for_change) {
        int64_t late_ns = output->clock.is_paced ? time_ns - output->queued_for_ns : 0;
        frame_stats_add(&output->stats, interval_ns, late_ns > output->clock.period_ns / 2);
        return;
    }
    if (!was_in_motion)
        return;
    frame_stats_add(&output->stats, interval_ns, missed);
    bool has_changed = quality_observe(&output->quality, interval_ns, missed);
    if (output->quality.bad_windows > 0 && output->clock.is_paced && !output->draws_ahead &&
        !output->lacks_third_buffer) {
        output->draws_ahead = true;
        quality_forget_stutter(&output->quality);
    }
    if (has_changed) {
        log_limited(&output->quality_log, now_ns, LEVEL_INFO, "%s: quality is now %s",
                    output->route.name, quality_name(output->quality.level));
        restart_clock(output);
    }
}
