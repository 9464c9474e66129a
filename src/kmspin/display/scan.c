/* Probes, chooses a graphics device, plans, and updates the outputs to match the plan. */
#include <string.h>

#include "display/state.h"
#include "kms/search.h"

void scan_again_at(struct display *display, int64_t time_ns) {
    display->scan_ns = MIN_OF(display->scan_ns, time_ns);
}

void scan_set_trouble(struct display *display, const struct error *trouble) {
    if (strcmp(trouble->text, display->trouble.text) != 0)
        log_limited(&display->trouble_log, clock_now_ns(), LEVEL_WARNING, "%s", trouble->text);
    display->trouble = *trouble;
}

void display_count_recovery(struct display *display, const char *cause) {
    display->recoveries++;
    error_set(&display->last_recovery, "%s", cause);
}

void scan_close_gpu(struct display *display) {
    if (!display->gpu)
        return;
    for (int i = 0; i < display->output_count; i++) {
        swapchain_drop_surface(&display->outputs[i]->chain);
        display->outputs[i]->is_stale = true;
    }
    display->painter.forget_gpu(display->painter.context);
    gpu_destroy(display->gpu);
    display->gpu = NULL;
}

void scan_announce_device(struct display *display, int fd) {
    if (display->painter.device_changed)
        display->painter.device_changed(display->painter.context, fd);
}

void scan_close_device(struct display *display, bool restore) {
    if (!display->device)
        return;
    /* Restore before our framebuffers are removed, or the display would blank in between. */
    if (restore)
        kms_restore(display->device);
    scan_close_gpu(display);
    while (display->output_count > 0)
        output_destroy(display->outputs[--display->output_count]);
    display->plan.count = 0;
    scan_announce_device(display, -1);
    kms_device_close(display->device);
    display->device = NULL;
}

void scan_adopt_device(struct display *display, struct kms_device *device) {
    scan_close_device(display, true);
    display->device = device;
    display->own_gpu_only = false;
    display->gpu_retry_ns = display->gpu_backoff_ns = 0;
    log_debug("using %s (%s, %s modesetting)", device->path, device->found.driver,
              device->found.is_atomic ? "atomic" : "legacy");
    scan_announce_device(display, device->fd);
}

static void refresh_own_device(struct display *display) {
    struct error err;
    if (!kms_device_probe(display->device, &err))
        display_count_recovery(display, err.text);
    else if (!kms_device_is_master(display->device))
        display_count_recovery(display, "another program took the graphics device");
    else
        return;
    scan_close_device(display, false);
}

/* Returns with why filled in if something stands in the way of a better graphics device. */
static void look_for_better_device(struct display *display, struct error *why) {
    const struct display_config *config = &display->config;
    struct kms_search search;
    kms_search_devices(config, display->device, &search);
    *why = search.trouble;
    struct kms_device *best = search.best >= 0 ? search.devices[search.best] : NULL;
    if (best && (!display->device || kms_rank_device(&best->found, config) >
                                         kms_rank_device(&display->device->found, config))) {
        if (kms_device_is_master(best)) {
            search.devices[search.best] = NULL;
            scan_adopt_device(display, best);
        } else {
            /* An unprivileged process becomes master only by opening the device afresh, so this
             * descriptor is not kept. */
            error_set(why,
                      "another program owns the display on %s; stop the desktop, the boot splash "
                      "or the other kmspin, or switch to a text console",
                      best->path);
            search.worth_retrying = true;
        }
    }
    kms_search_end(&search);
    bool settled =
        display->device && kms_rank_device(&display->device->found, config) == RANK_CONNECTED;
    /* Retry quickly at first: udev gives a new device its group a moment after the kernel announces
     * the device. */
    int64_t now_ns = clock_now_ns(), pause_ns = (now_ns - display->last_news_ns) / 2;
    if (search.worth_retrying && !settled)
        scan_again_at(display, now_ns + CLAMP_TO(pause_ns, RETRY_NS / 20, RETRY_NS));
}

static void explain_no_display(const struct display *display, struct error *why) {
    const struct kms_snapshot *found = &display->device->found;
    const char *named = display->config.connector;
    error_set(why, "no display on %s%s%s", named, named[0] ? " of " : "", display->device->path);
    for (int i = 0; i < found->connector_count; i++)
        text_append(why->text, sizeof why->text, "; %s: %s", found->connectors[i].name,
                    kms_plan_why_unused(&found->connectors[i], &display->config));
}

static void announce(struct display *display, const struct kms_route *route,
                     const struct kms_route *before) {
    int64_t now_ns = clock_now_ns();
    char name[MODE_NAME_SIZE];
    mode_name(&route->mode, name);
    if (!before || !mode_equal(&before->mode, &route->mode))
        log_limited(&display->mode_log, now_ns, LEVEL_INFO, "%s: %s (%s)", route->name, name,
                    route->why);
    if (!route->lacks_configured_mode || (before && before->lacks_configured_mode))
        return;
    const struct mode_config *config = &route->config.mode;
    char offered[1024], rate[16] = "";
    mode_list(kms_find_connector(&display->device->found, route->connector_id), offered,
              sizeof offered);
    if (config->refresh_hz > 0)
        text_format(rate, sizeof rate, "@%g", config->refresh_hz);
    log_limited(&display->missing_mode_log, now_ns, LEVEL_WARNING,
                "%s does not offer %dx%d%s, so it gets %s; it offers %s", route->name,
                config->width_px, config->height_px, rate, name, offered);
}

static struct output *take_output(struct display *display, uint32_t connector_id) {
    for (int i = 0; i < display->output_count; i++) {
        struct output *output = display->outputs[i];
        if (output && output->route.connector_id == connector_id) {
            display->outputs[i] = NULL;
            return output;
        }
    }
    return NULL;
}

static void update_output(struct display *display, struct output *output,
                          const struct kms_route *route) {
    const struct kms_connector *connector =
        kms_find_connector(&display->device->found, route->connector_id);
    output_follow(output, route);
    if (connector->link_is_bad && output_is_lit(output))
        display_count_recovery(display, "the link to a display failed");
    if (connector->link_is_bad || (output_is_lit(output) && connector->crtc_id != route->crtc_id))
        output_reset(output);
}

static void apply_plan(struct display *display, const struct kms_plan *plan) {
    struct error err;
    if (!kms_clear_for_plan(display->device, plan, &err)) {
        log_limited(&display->fault_log, clock_now_ns(), LEVEL_WARNING, "%s", err.text);
        scan_again_at(display, clock_now_ns() + RETRY_NS);
    }
    struct output *outputs[KMS_ROUTES_MAX] = {0};
    for (int i = 0; i < plan->count; i++) {
        const struct kms_route *route = &plan->routes[i];
        outputs[i] = take_output(display, route->connector_id);
        announce(display, route, outputs[i] ? &outputs[i]->route : NULL);
        if (outputs[i])
            update_output(display, outputs[i], route);
        else
            outputs[i] = output_create(display->device, route);
        output_set_adapting(outputs[i], display->config.quality == QUALITY_CONFIG_AUTO);
    }
    for (int i = 0; i < display->output_count; i++)
        output_destroy(display->outputs[i]);
    memcpy((void *)display->outputs, (void *)outputs, sizeof outputs);
    display->output_count = plan->count;
    display->plan = *plan;
}

void scan_run(struct display *display) {
    display->scan_ns = NEVER_NS;
    display->last_scan_ns = clock_now_ns();
    if (display->device)
        refresh_own_device(display);
    struct error why = {0};
    if (!display->device ||
        kms_rank_device(&display->device->found, &display->config) != RANK_CONNECTED)
        look_for_better_device(display, &why);
    if (!display->device) {
        scan_set_trouble(display, &why);
        return;
    }

    struct kms_plan plan = {0};
    if (display->is_on)
        kms_plan_make(&display->device->found, &display->config, &display->plan, &plan);
    bool had_outputs = display->output_count > 0;
    apply_plan(display, &plan);
    if (plan.count == 0 && display->is_on) {
        if (!why.text[0])
            explain_no_display(display, &why);
        scan_set_trouble(display, &why);
    } else if (!had_outputs && !display->gpu_retry_ns) {
        display->trouble.text[0] = '\0';
    }
}
