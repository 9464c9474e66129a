/* One display: a state machine with its own frame clock and swap chain. */
#pragma once

#include "base/log.h"
#include "display/frame_clock.h"
#include "display/frame_stats.h"
#include "display/painter.h"
#include "display/quality.h"
#include "display/swapchain.h"

enum output_state {
    OUTPUT_UNSET,        /* the next frame goes up with a modeset */
    OUTPUT_STUCK,        /* the same, after switching the CRTC off to clear it */
    OUTPUT_IDLE,         /* lit, and the kernel would take a frame */
    OUTPUT_FLIP_PENDING, /* the kernel holds a frame that it has not shown yet */
};

/* What an output cannot mend alone. */
enum output_fault {
    FAULT_NONE,
    FAULT_MENDED,       /* nothing left to do but count it */
    FAULT_DEVICE,       /* gone, or no longer ours */
    FAULT_GPU,          /* the context is lost or broken */
    FAULT_REFUSED,      /* the graphics device does not take this mode or buffer */
    FAULT_NO_MEMORY,    /* for buffers of this size */
    FAULT_NO_BANDWIDTH, /* to read or scale that many pixels */
};

struct output {
    struct kms_route route;
    enum output_state state;
    struct swapchain chain;
    struct frame_clock clock;
    struct frame_stats stats;
    struct quality quality;
    bool may_adapt, may_be_lean, cannot_scale;
    bool is_at_rest; /* a still picture has all the time that it needs, and gets full quality */
    bool had_poster;
    bool has_depth;
    /* Drawing the next frame while the kernel still holds one lets the CPU and the GPU work side by
     * side. It costs a third buffer and a frame of delay, so it starts only after a stutter. */
    bool draws_ahead, lacks_third_buffer;

    bool is_stale;       /* the picture has changed since the last frame was drawn */
    bool is_in_motion;   /* the frame before was part of the same animation */
    int64_t retry_ns;    /* draw nothing before this */
    int64_t deadline_ns; /* for the pending flip, or for a graphics device that keeps saying it is
                            busy */
    uint32_t serial;     /* of the pending flip */
    int64_t drawn_for_ns, queued_for_ns;
    uint64_t flips;
    struct log_limit mend_log, quality_log;
};

struct output *output_create(struct kms_device *device, const struct kms_route *route);
void output_destroy(struct output *output);

/* Takes a new plan's route for the same connector. Sets the mode again only if it has changed. */
void output_follow(struct output *output, const struct kms_route *route);

/* Has the next frame go up with a modeset. */
void output_reset(struct output *output);

bool output_is_lit(const struct output *output);

/* What the settings ask for, and what the next frame gets. */
struct viewport output_best_viewport(const struct output *output);
struct viewport output_viewport(const struct output *output);

/* Lights an output that has no frame yet with the painter's poster, if there is one. */
void output_try_poster(struct output *output, const struct painter *painter);

/* Whether quality may be given up for frame rate, as far as the route's own settings allow. */
void output_set_adapting(struct output *output, bool may_adapt);

/* Only models need it, and auto leaves it out where it costs too much. */
bool output_multisamples(const struct output *output, const struct gpu_info *gpu, bool is_at_rest);

/* When output_run() next has something to do. It draws a frame, and shows only the first. */
int64_t output_wake_ns(const struct output *output, enum activity activity);
enum output_fault output_run(struct output *output, struct gpu *gpu, const struct painter *painter,
                             enum activity activity, struct error *err);

/* When its drawn frame may go to the kernel; NEVER_NS with none, or while a flip is pending. */
int64_t output_flip_ns(const struct output *output);

/* The first vblank after a time that it needs a commit for; NEVER_NS if there is none, or that is
 * not known. */
int64_t output_next_vblank_ns(const struct output *output, enum activity activity,
                              int64_t after_ns);

/* Hands the drawn frames of one graphics device's outputs to the kernel, in one commit. If that of
 * several is refused, nothing has changed: try each alone. */
enum output_fault output_flip(struct output *const *outputs, int count, struct error *err);

/* Ignores a flip that is not the one that it waits for. */
void output_flipped(struct output *output, const struct kms_flip *flip);
