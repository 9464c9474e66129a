/* Keeps a picture on every connected display of the best graphics device, through whatever happens
 * to them. Start, hotplug, reload and recovery all take one path: probe, plan, and bring the
 * outputs in line. It owns no event loop: call display_run() when display_fd() is readable, at
 * display_wake_ns(), and after any call that changes something. */
#pragma once

#include "display/output.h"

enum display_state {
    DISPLAY_STARTING,
    DISPLAY_WAITING, /* for a graphics device, a display, or another program to leave */
    DISPLAY_SHOWING,
    DISPLAY_AWAY, /* another virtual terminal is in front */
    DISPLAY_OFF,  /* on purpose */
};

/* A view for reports, good until the next call that changes the display. */
struct display_report {
    enum display_state state;
    const char *reason;              /* for waiting; otherwise empty */
    const struct kms_device *device; /* may be NULL */
    struct gpu *gpu;                 /* may be NULL */
    struct output *const *outputs;
    int output_count;
    uint64_t frames; /* shown since the start, counting the first display only */
    unsigned recoveries;
    const char *last_recovery; /* its cause */
};

/* inherited_fd is the graphics device of the kmspin before this one, or -1. The display takes it
 * over. */
struct display *display_create(const struct display_config *config, const struct painter *painter,
                               int inherited_fd);

/* Puts back what was on screen before. */
void display_destroy(struct display *display);

/* In place of display_destroy(), when a copy of the graphics device's descriptor lives on: puts
 * nothing back, and does not tell the painter that the graphics device has gone. */
void display_hand_over(struct display *display);

/* Without a display of its own: puts the painter's posters up, and leaves them there for the next
 * program that opens the graphics device. Returns whether there was one. */
bool display_leave_posters(const struct display_config *config, const struct painter *painter,
                           struct error *err);

void display_count_recovery(struct display *display, const char *cause);

/* Also forgets every step down, and tries the best mode again. */
void display_set_config(struct display *display, const struct display_config *config);
void display_set_activity(struct display *display, enum activity activity);
/* Only models need a depth buffer. Changing this makes a new GL context, with the picture held. */
void display_set_depth(struct display *display, bool with_depth);

/* Whether the quality step that gives up models' detail would save anything. */
void display_allow_lean(struct display *display, bool may_be_lean);

void display_set_power(struct display *display, bool on);

/* The picture has changed, so even a still one needs a new frame. */
void display_redraw(struct display *display);

/* Something may have been plugged, unplugged or woken. A storm of these costs few probes. */
void display_rescan(struct display *display);

/* Gives up the graphics device at once, for another virtual terminal, and takes it back. */
void display_leave(struct display *display);
void display_return(struct display *display);

int display_fd(const struct display *display); /* -1 with no graphics device */
int64_t display_wake_ns(const struct display *display);
void display_run(struct display *display);

/* Whether a frame of the GPU's has reached a screen yet. */
bool display_has_drawn(const struct display *display);

/* For the watchdog: false if frames are wanted and no flip has completed since the last call. */
bool display_take_progress(struct display *display);

struct display_report display_report(const struct display *display);
