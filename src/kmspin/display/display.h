/* Keeps a picture on every connected display of the best graphics device, whatever happens to them.
 * Start, hotplug, reload and recovery all take one path: probe, plan, and update the outputs to
 * match the plan. This module owns no event loop: call display_run() when display_fd() is readable,
 * at display_wake_ns(), and after any call that changes something. */
#pragma once

#include "display/output.h"

enum display_state {
    DISPLAY_STARTING,
    DISPLAY_WAITING, /* for a graphics device, a display, or another program to leave */
    DISPLAY_SHOWING,
    DISPLAY_AWAY, /* another virtual terminal is in front */
    DISPLAY_OFF,  /* on purpose */
};

/* A view for reports. It is valid until the next call that changes the display. */
struct display_report {
    enum display_state state;
    const char *reason;              /* why it is waiting; empty in other states */
    const struct kms_device *device; /* may be NULL */
    struct gpu *gpu;                 /* may be NULL */
    struct output *const *outputs;
    int output_count;
    uint64_t frames; /* shown since the start, counting the first display only */
    unsigned recoveries;
    const char *last_recovery; /* the cause of the last recovery */
};

/* inherited_fd is the graphics device that the previous kmspin left open, or -1. The display takes
 * the descriptor over. */
struct display *display_create(const struct display_config *config, const struct painter *painter,
                               int inherited_fd);

/* Puts back what was on screen before. */
void display_destroy(struct display *display);

/* Replaces display_destroy() when the service manager keeps a copy of the device's descriptor. It
 * does not restore the earlier picture, and does not tell the painter that the device has gone. */
void display_hand_over(struct display *display);

/* Shows the painter's posters, and leaves them on screen for the next program that opens the
 * graphics device. It needs no struct display. Returns whether any poster was shown. */
bool display_leave_posters(const struct display_config *config, const struct painter *painter,
                           struct error *err);

void display_count_recovery(struct display *display, const char *cause);

/* Also forgets any fallback to a smaller mode, and tries the best mode again. */
void display_set_config(struct display *display, const struct display_config *config);
void display_set_activity(struct display *display, enum activity activity);
/* Only models need a depth buffer. Changing this makes a new GL context, while the last frame stays
 * on screen. */
void display_set_depth(struct display *display, bool with_depth);

/* Says which of QUALITY_LEAN and QUALITY_SHADER_STEPS would save any time with the current
 * content. There is a bit for each. */
void display_allow_steps(struct display *display, unsigned steps);

void display_set_power(struct display *display, bool on);

/* Says that the picture has changed, so that even a still picture gets a new frame. */
void display_redraw(struct display *display);

/* Call this when something may have been plugged in, unplugged or woken. Many calls in a short time
 * cause only a few probes. */
void display_rescan(struct display *display);

/* display_leave() gives up the graphics device at once, for another virtual terminal.
 * display_return() takes the device back. */
void display_leave(struct display *display);
void display_return(struct display *display);

int display_fd(const struct display *display); /* -1 with no graphics device */
int64_t display_wake_ns(const struct display *display);
void display_run(struct display *display);

/* Whether a frame drawn by the GPU, rather than a poster, has reached a screen yet. */
bool display_has_drawn(const struct display *display);

/* For the watchdog: false if frames are wanted and no flip has completed since the last call. */
bool display_take_progress(struct display *display);

struct display_report display_report(const struct display *display);
