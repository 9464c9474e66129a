#include <stdlib.h>
#include <string.h>

#include "display/flip_order.h"
#include "display/state.h"

/* A probe waits for the plug's contacts to settle. Probes are also spaced out, because each one
 * reads the EDID over a slow wire. */
#define SETTLE_NS (50 * NS_PER_MS)
#define SCAN_SPACING_NS (400 * NS_PER_MS)
/* How long udev may take, in a slow boot, to set the permissions of a new device node. */
#define UDEV_PATIENCE_NS (60 * NS_PER_S)

static void inherit(struct display *display, int fd) {
    struct error err;
    struct kms_device *device = kms_device_inherit(fd, display->config.api, &err);
    const char *named = display->config.device;
    if (device && kms_device_is_master(device) && (!named[0] || kms_node_is(device->fd, named))) {
        scan_adopt_device(display, device);
    } else {
        scan_announce_device(display, -1);
        kms_device_close(device);
    }
}

struct display *display_create(const struct display_config *config, const struct painter *painter,
                               int inherited_fd) {
    struct display *display = alloc_zeroed(1, sizeof *display);
    display->config = *config;
    display->painter = *painter;
    display->is_on = true;
    display->render_check_ns = NEVER_NS;
    if (inherited_fd >= 0)
        inherit(display, inherited_fd);
    return display;
}

void display_destroy(struct display *display) {
    if (!display)
        return;
    scan_close_device(display, !display->is_away);
    free(display);
}

void display_hand_over(struct display *display) {
    display->painter.device_changed = NULL;
    scan_close_device(display, false);
    free(display);
}

void display_set_config(struct display *display, const struct display_config *config) {
    if (strcmp(config->device, display->config.device) != 0 || config->api != display->config.api)
        scan_close_device(display, false);
    display->config = *config;
    for (int i = 0; i < display->plan.count; i++)
        display->plan.routes[i].pixel_limit = 0;
    display->gpu_retry_ns = 0;
    scan_again_at(display, 0);
}

void display_set_activity(struct display *display, enum activity activity) {
    if (activity != display->activity)
        display_redraw(display); /* an animation's last frame is drawn after it has stopped */
    display->activity = activity;
}

void display_set_depth(struct display *display, bool with_depth) {
    display->with_depth = with_depth;
}

void display_allow_steps(struct display *display, unsigned steps) {
    for (int i = 0; i < display->output_count; i++) {
        struct output *output = display->outputs[i];
        if (output->content_steps != steps) {
            output->content_steps = steps;
            output_set_adapting(output, output->may_adapt);
        }
    }
}

void display_set_power(struct display *display, bool on) {
    if (on != display->is_on)
        scan_again_at(display, 0);
    display->is_on = on;
}

void display_redraw(struct display *display) {
    for (int i = 0; i < display->output_count; i++)
        display->outputs[i]->is_stale = true;
}

void display_rescan(struct display *display) {
    display->last_news_ns = display->render_check_ns = display->render_news_ns = clock_now_ns();
    int64_t settled_ns = display->last_news_ns + SETTLE_NS;
    scan_again_at(display, MAX_OF(settled_ns, display->last_scan_ns + SCAN_SPACING_NS));
}

void display_leave(struct display *display) {
    if (display->is_away)
        return;
    display->is_away = true;
    if (!display->device)
        return;
    kms_restore(display->device);
    /* Keeping the graphics device and its GL context makes coming back quick. */
    if (!kms_device_yield(display->device))
        scan_close_device(display, false);
    for (int i = 0; i < display->output_count; i++)
        output_reset(display->outputs[i]);
}

void display_return(struct display *display) {
    if (display->is_away && display->device && !kms_device_reclaim(display->device))
        scan_close_device(display, false);
    display->is_away = false;
    scan_again_at(display, 0);
}

int display_fd(const struct display *display) {
    return display->device ? display->device->fd : -1;
}

int64_t display_wake_ns(const struct display *display) {
    if (display->is_away)
        return NEVER_NS;
    int64_t wake_ns = MIN_OF(display->scan_ns, display->render_check_ns), flip_ns;
    if (display->device && !display->gpu)
        return MIN_OF(wake_ns, display->gpu_retry_ns);
    for (int i = 0; i < display->output_count; i++) {
        int64_t output_ns = output_wake_ns(display->outputs[i], display->activity);
        wake_ns = MIN_OF(wake_ns, output_ns);
    }
    flip_order_next(display->outputs, display->output_count, display->activity, clock_now_ns(),
                    &flip_ns);
    return MIN_OF(wake_ns, flip_ns);
}

static void on_flip(void *context, const struct kms_flip *flip) {
    struct display *display = context;
    for (int i = 0; i < display->output_count; i++) {
        struct output *output = display->outputs[i];
        uint64_t flips = output->flips;
        output_flipped(output, flip);
        if (output->flips != flips) {
            display->has_progressed = true;
            display->frames += i == 0;
        }
    }
}

/* Some drivers fix the sample count of all surfaces when the context is made. They get
 * multisampling only if every output wants it. What an output wants while the picture is at rest is
 * ignored, as following that would cost a new context at every stop. */
static bool all_multisample(const struct display *display) {
    bool all = display->with_depth;
    for (int i = 0; i < display->output_count; i++)
        all &= output_multisamples(display->outputs[i], &display->last_gpu, false);
    return all;
}

/* This runs even with no display yet, so that a display lights up the moment that it is plugged
 * in. */
static void start_gpu(struct display *display) {
    uint32_t formats[KMS_FORMATS_MAX];
    struct gpu_request request = {.device_fd = display->device->fd,
                                  .formats = formats,
                                  .format_count =
                                      kms_common_formats(&display->device->found, formats),
                                  .own_device_only = display->own_gpu_only,
                                  .with_depth = display->with_depth,
                                  .multisample = all_multisample(display)};
    display->gpu_has_depth = request.with_depth;
    display->gpu_multisamples = request.multisample;
    display->render_nodes = gpu_count_render_nodes().usable;
    if (!display_has_drawn(display))
        poster_light_outputs(display);
    struct error err;
    display->gpu = gpu_create_for_device(&request, &err);
    if (!display->gpu) {
        display->gpu_backoff_ns = MAX_OF(display->gpu_backoff_ns, RETRY_NS);
        error_prefix(&err, "%s", display->device->path);
        recover(display, NULL, FAULT_GPU, &err);
        return;
    }
    display->gpu_retry_ns = 0;
    const struct gpu_info *info = gpu_info(display->gpu);
    display->last_gpu = *info;
    display->render_check_ns = display->render_news_ns = clock_now_ns();
    if (info->is_software)
        log_limited(&display->gpu_log, clock_now_ns(), LEVEL_WARNING,
                    "RENDERING IN SOFTWARE on %s, which is slow: %s", info->renderer,
                    display->own_gpu_only ? "the graphics device cannot show the GPU's buffers"
                                          : info->why_software);
    else
        log_limited(&display->gpu_log, clock_now_ns(), LEVEL_INFO, "rendering on %s (%s)",
                    info->renderer, info->version);
}

static int count_lit(const struct display *display) {
    int count = 0;
    for (int i = 0; i < display->output_count; i++)
        count += output_is_lit(display->outputs[i]);
    return count;
}

/* Returns false after a fault, which may have destroyed any output. */
static bool flip(struct display *display, struct output *const *outputs, int count) {
    struct error err;
    enum output_fault fault = output_flip(outputs, count, &err);
    if (fault != FAULT_NONE && count > 1)
        return flip(display, outputs, 1) && flip(display, outputs + 1, count - 1);
    recover(display, outputs[0], fault, &err);
    return fault == FAULT_NONE;
}

static bool flip_all_that_are_due(struct display *display) {
    int64_t wake_ns;
    for (unsigned due; (due = flip_order_next(display->outputs, display->output_count,
                                              display->activity, clock_now_ns(), &wake_ns));) {
        struct output *together[KMS_ROUTES_MAX] = {0};
        int count = 0;
        for (int i = 0; i < display->output_count; i++)
            if (due >> i & 1)
                together[count++] = display->outputs[i];
        if (!flip(display, together, count))
            return false;
    }
    return true;
}

static void run_outputs(struct display *display) {
    if (!flip_all_that_are_due(display))
        return;
    for (int i = 0; i < display->output_count; i++) {
        struct output *output = display->outputs[i];
        uint64_t frames = output->stats.frames;
        int64_t drawn_for_ns = output->drawn_for_ns;
        struct error err;
        enum output_fault fault =
            output_run(output, display->gpu, &display->painter, display->activity, &err);
        if (fault != FAULT_NONE) {
            recover(display, output, fault, &err);
            return;
        }
        display->frames += i == 0 ? output->stats.frames - frames : 0;
        if (!flip_all_that_are_due(display))
            return;
        if (output->drawn_for_ns != drawn_for_ns && output_is_lit(output)) {
            if (display->trouble.text[0] && count_lit(display) == display->output_count)
                display->trouble.text[0] = '\0';
            display->gpu_backoff_ns = 0;
        }
    }
    if (display->output_count > 0 && count_lit(display) == display->output_count)
        kms_device_drop_inherited(display->device);
}

/* GBM silently falls back on software rendering, and a GPU's driver may load after the display's
 * driver. The kernel announces the GPU's render node, but nothing announces that udev has made the
 * node accessible, so this polls, at growing intervals. */
static void look_for_late_gpu(struct display *display) {
    int64_t now_ns = clock_now_ns(), since_ns = now_ns - display->render_news_ns;
    if (now_ns < display->render_check_ns)
        return;
    display->render_check_ns = NEVER_NS;
    if (!display->gpu || !gpu_info(display->gpu)->is_software)
        return;
    struct render_nodes nodes = gpu_count_render_nodes();
    if (nodes.usable > display->render_nodes) {
        display->own_gpu_only = false;
        scan_close_gpu(display);
    } else if (since_ns < UDEV_PATIENCE_NS && nodes.usable < nodes.present) {
        display->render_check_ns = now_ns + MAX_OF(since_ns / 2, SETTLE_NS);
    }
}

void display_run(struct display *display) {
    if (display->device)
        kms_device_read_flips(display->device, on_flip, display);
    if (display->is_away)
        return;
    if (clock_now_ns() >= display->scan_ns) {
        scan_run(display);
        return; /* the caller may want to act on the new plan before anything is drawn */
    }
    for (int i = 0; i < display->output_count; i++) {
        display->outputs[i]->is_at_rest = display->activity != ACTIVITY_MOVING;
        display->outputs[i]->has_depth = display->with_depth;
        display->outputs[i]->may_use_planes = display->output_count == 1;
    }
    look_for_late_gpu(display);
    if (display->gpu_has_depth != display->with_depth ||
        (!display->last_gpu.samples_may_vary &&
         display->gpu_multisamples != all_multisample(display)))
        scan_close_gpu(display);
    if (display->device && !display->gpu && clock_now_ns() >= display->gpu_retry_ns)
        start_gpu(display);
    else if (display->gpu)
        run_outputs(display);
}

bool display_has_drawn(const struct display *display) {
    return display->frames > 0;
}

bool display_take_progress(struct display *display) {
    bool wants_flips = display->activity == ACTIVITY_MOVING && !display->is_away && display->gpu &&
                       count_lit(display) > 0;
    bool progressed = display->has_progressed || !wants_flips;
    display->has_progressed = false;
    return progressed;
}

struct display_report display_report(const struct display *display) {
    enum display_state state = DISPLAY_STARTING;
    if (display->is_away)
        state = DISPLAY_AWAY;
    else if (!display->is_on && display->device)
        state = DISPLAY_OFF;
    else if (count_lit(display) > 0 && !display->gpu_retry_ns)
        state = DISPLAY_SHOWING;
    else if (display->trouble.text[0])
        state = DISPLAY_WAITING;
    return (struct display_report){
        .state = state,
        .reason = state == DISPLAY_WAITING ? display->trouble.text : "",
        .device = display->device,
        .gpu = display->gpu,
        .outputs = display->outputs,
        .output_count = display->output_count,
        .frames = display->frames,
        .recoveries = display->recoveries,
        .last_recovery = display->last_recovery.text,
    };
}
