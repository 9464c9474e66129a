/* What to do when a frame could not be shown. */
#include "base/advice.h"
#include "display/state.h"

#define GPU_BACKOFF_MAX_NS (30 * NS_PER_S)

static void renew_gpu(struct display *display, const struct error *err) {
    scan_close_gpu(display);
    /* The first restart is immediate. If the fault comes straight back, each restart waits
     * longer. */
    if (display->gpu_backoff_ns) {
        display->gpu_retry_ns = clock_now_ns() + display->gpu_backoff_ns;
        scan_set_trouble(display, err);
    }
    display->gpu_backoff_ns =
        CLAMP_TO(display->gpu_backoff_ns * 3 / 2, RETRY_NS, GPU_BACKOFF_MAX_NS);
}

static bool has_mode_within(const struct display *display, const struct kms_route *route,
                            int pixels) {
    const struct kms_snapshot *found = &display->device->found;
    struct mode_limits limits = {found->max_width_px, found->max_height_px, pixels};
    return mode_choose(kms_find_connector(found, route->connector_id), &route->config.mode, limits)
        .mode;
}

/* Each call asks less of the hardware: no plane scaling, no format modifiers, no other device's
 * GPU, and then smaller and smaller modes. Returns what it changed, or NULL if nothing is left to
 * try. */
static const char *step_down(struct display *display, struct output *output,
                             enum output_fault fault) {
    struct kms_route *route = kms_plan_route(&display->plan, output->route.connector_id);
    bool had_modifiers = output->chain.has_modifiers;
    output_reset(output);
    swapchain_drop_surface(&output->chain);
    if (output_viewport(output).shrunk_percent && fault != FAULT_NO_MEMORY) {
        output->cannot_scale = true;
        return "drawing at the mode's full size again";
    }
    if (had_modifiers && fault == FAULT_REFUSED) {
        route->avoid_modifiers = true;
        return "trying again without format modifiers";
    }
    if (gpu_info(display->gpu)->is_foreign && fault == FAULT_REFUSED) {
        display->own_gpu_only = true;
        scan_close_gpu(display);
        return "rendering on the display's own device instead";
    }
    int smaller = mode_pixels(&route->mode) / 10 * 7;
    if (has_mode_within(display, route, smaller)) {
        route->pixel_limit = smaller;
        return "stepping down to a smaller mode";
    }
    route->pixel_limit = 0;
    route->avoid_modifiers = false;
    return NULL;
}

static void ask_for_less(struct display *display, struct output *output, enum output_fault fault,
                         struct error *err) {
    const char *remedy = step_down(display, output, fault);
    if (fault == FAULT_NO_MEMORY)
        text_append(err->text, sizeof err->text, " (the graphics device needs more memory: %s)",
                    system_is_image() ? "set a smaller display.mode"
                                      : "raise cma= on the kernel command line");
    if (fault == FAULT_NO_BANDWIDTH)
        text_append(err->text, sizeof err->text,
                    " (the graphics device cannot send that many pixels: use a smaller mode or "
                    "fewer displays)");
    uint32_t connector_id = output->route.connector_id;
    if (remedy)
        log_limited(&display->fault_log, clock_now_ns(), LEVEL_WARNING, "%s; %s", err->text,
                    remedy);
    else
        scan_set_trouble(display, err);

    scan_run(display);
    for (int i = 0; !remedy && i < display->output_count; i++)
        if (display->outputs[i]->route.connector_id == connector_id)
            display->outputs[i]->retry_ns = clock_now_ns() + 2 * RETRY_NS;
}

void recover(struct display *display, struct output *output, enum output_fault fault,
             struct error *err) {
    if (fault == FAULT_NONE)
        return;
    if (fault == FAULT_MENDED)
        error_set(err, "a flip failed, and the mode was set again");
    if (output)
        error_prefix(err, "%s", output->route.name);
    display_count_recovery(display, err->text);

    switch (fault) {
    case FAULT_NONE:
    case FAULT_MENDED:
        break;
    case FAULT_DEVICE:
        scan_set_trouble(display, err);
        scan_close_device(display, false);
        scan_again_at(display, display->last_scan_ns + RETRY_NS);
        break;
    case FAULT_GPU:
        if (!display->gpu_backoff_ns)
            log_limited(&display->fault_log, clock_now_ns(), LEVEL_WARNING,
                        "%s; starting the GPU again", err->text);
        renew_gpu(display, err);
        scan_again_at(display,
                      /* A graphics device that has gone can also look like a GPU fault. */
                      clock_now_ns());
        break;
    case FAULT_REFUSED:
    case FAULT_NO_MEMORY:
    case FAULT_NO_BANDWIDTH:
        if (output)
            ask_for_less(display, output, fault, err);
        break;
    }
}
