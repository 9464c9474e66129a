#include "display/output.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"

/* Long enough for the slowest honest frame, and short enough to be back within two seconds. */
#define FLIP_PATIENCE_NS NS_PER_S

static void restart_clock(struct output *output) {
    double hz = mode_refresh_hz(&output->route.mode), most = output->route.wish.max_fps;
    /* The allowance lets 30 mean half of 60.05 Hz. */
    output->clock = frame_clock_start(hz, most > 0 ? (int)ceil(hz / fmax(most, 0.1) * 0.99) : 1);
    output->is_in_motion = false;
}

struct output *output_create(struct kms_card *card, const struct kms_route *route) {
    struct output *output = alloc_zeroed(1, sizeof *output);
    output->route = *route;
    output->chain.card = card;
    output_reset(output);
    return output;
}

void output_destroy(struct output *output) {
    if (!output)
        return;
    swapchain_clear(&output->chain);
    free(output);
}

void output_reset(struct output *output) {
    /* With a flip pending, either buffer may be on screen. The kernel keeps both alive by itself,
     * but neither may be drawn into again, so the modeset gets a new surface. */
    if (output->state == OUTPUT_FLIP_PENDING) {
        swapchain_drop_surface(&output->chain);
        swapchain_mark_shown(&output->chain);
    }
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
    } else if (before.wish.max_fps != route->wish.max_fps) {
        restart_clock(output);
    }
}

bool output_is_lit(const struct output *output) {
    return output->state == OUTPUT_IDLE || output->state == OUTPUT_FLIP_PENDING;
}

struct viewport output_viewport(const struct output *output) {
    const struct kms_route *route = &output->route;
    return (struct viewport){route->mode.hdisplay, route->mode.vdisplay, route->quarter_turns,
                             route->wish.margin_percent, route->wish.antialias != TOGGLE_OFF};
}

int64_t output_wake_ns(const struct output *output, enum activity activity) {
    if (output->state == OUTPUT_FLIP_PENDING)
        return output->deadline_ns;
    if (activity == ACTIVITY_NOT_READY)
        return NEVER_NS;
    if (!output_is_lit(output))
        return output->retry_ns;
    if (activity == ACTIVITY_STILL && !output->is_stale)
        return NEVER_NS;
    int64_t due_ns = frame_clock_due_ns(&output->clock);
    return MAX_OF(due_ns, output->retry_ns);
}

static enum output_fault blame_card(const struct error *err) {
    switch (err->code) {
    case ENODEV:
    case EACCES:
    case EPERM:
        return FAULT_CARD;
    case ENOMEM:
    case ENOSPC:
        return FAULT_NO_MEMORY;
    default:
        return FAULT_REFUSED;
    }
}

static enum output_fault draw(struct output *output, struct gpu *gpu, const struct painter *painter,
                              struct error *err) {
    struct viewport viewport = output_viewport(output);
    struct swapchain *chain = &output->chain;
    output->drawn_for_ns = frame_clock_begin(&output->clock, clock_now_ns());
    bool drawn =
        swapchain_begin(chain, gpu, &output->route, viewport.width_px, viewport.height_px, err) &&
        painter->paint(painter->context, &viewport, output->drawn_for_ns, err);
    if (gpu_is_lost(gpu)) {
        error_set(err, "the GL context was lost");
        return FAULT_GPU;
    }
    if (drawn && swapchain_finish(chain, err))
        return FAULT_NONE;
    return err->code && !gpu_is_lost(gpu) ? blame_card(err) : FAULT_GPU;
}

static enum output_fault mend(struct output *output, enum output_state state, const char *cause) {
    log_limited(&output->mend_log, clock_now_ns(), LEVEL_WARNING, "%s: %s; setting the mode again",
                output->route.name, cause);
    output_reset(output);
    output->state = state;
    return FAULT_MENDED;
}

/* Returns whether the card has now been busy for too long. */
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
        kms_switch_off(chain->card, &output->route, err);
    output->state = OUTPUT_UNSET;
    if (!kms_modeset(chain->card, &output->route, &chain->queued.frame, err)) {
        swapchain_discard(chain);
        if (err->code != EBUSY)
            return blame_card(err);
        if (wait_while_busy(output))
            output->retry_ns += FLIP_PATIENCE_NS / 2;
        return FAULT_NONE;
    }
    swapchain_mark_shown(chain);
    output->state = OUTPUT_IDLE;
    output->deadline_ns = 0;
    output->is_stale = false;
    output->stats.frames++;
    return FAULT_NONE;
}

static enum output_fault flip(struct output *output, struct error *err) {
    static uint32_t last_serial;
    struct swapchain *chain = &output->chain;
    output->serial = ++last_serial;
    if (kms_flip(chain->card, &output->route, &chain->queued.frame, output->serial, err)) {
        output->state = OUTPUT_FLIP_PENDING;
        output->deadline_ns =
            clock_now_ns() + MAX_OF(FLIP_PATIENCE_NS, 4 * output->clock.period_ns);
        output->is_stale = false;
        return FAULT_NONE;
    }
    swapchain_discard(chain);
    if (err->code == EBUSY)
        return wait_while_busy(output) ? mend(output, OUTPUT_STUCK, "the card stays busy")
                                       : FAULT_NONE;
    if (blame_card(err) != FAULT_REFUSED)
        return blame_card(err);
    /* Something else changed the CRTC. If this was the first flip since a modeset, another modeset
     * will not help much, so leave time between them. */
    bool ever_flipped = output->clock.has_flipped;
    mend(output, OUTPUT_UNSET, err->text);
    output->retry_ns = ever_flipped ? 0 : clock_now_ns() + FLIP_PATIENCE_NS / 2;
    return FAULT_MENDED;
}

enum output_fault output_run(struct output *output, struct gpu *gpu, const struct painter *painter,
                             enum activity activity, struct error *err) {
    output->is_in_motion &= activity == ACTIVITY_MOVING;
    if (clock_now_ns() < output_wake_ns(output, activity))
        return FAULT_NONE;
    if (output->state == OUTPUT_FLIP_PENDING)
        return mend(output, OUTPUT_STUCK, "a flip was never reported");
    enum output_fault fault = draw(output, gpu, painter, err);
    if (fault != FAULT_NONE)
        return fault;
    return output_is_lit(output) ? flip(output, err) : set_mode(output, err);
}

void output_flipped(struct output *output, const struct kms_flip *flip) {
    if (output->state != OUTPUT_FLIP_PENDING || flip->serial != output->serial)
        return;
    swapchain_mark_shown(&output->chain);
    output->state = OUTPUT_IDLE;
    output->deadline_ns = 0;
    output->flips++;
    output->stats.frames++;

    /* A driver with no vertical blank may give no time, or one from another clock. */
    int64_t now_ns = clock_now_ns();
    int64_t time_ns = llabs(flip->time_ns - now_ns) < FLIP_PATIENCE_NS ? flip->time_ns : now_ns;
    int64_t interval_ns = time_ns - output->clock.flip_ns;
    int missed = frame_clock_flipped(&output->clock, flip->sequence, time_ns);
    if (output->is_in_motion)
        frame_stats_add(&output->stats, interval_ns, missed);
    output->is_in_motion = true;
}
