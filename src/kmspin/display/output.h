/* One display: a state machine with its own frame clock and swap chain. */
#pragma once

#include "base/log.h"
#include "display/frame_clock.h"
#include "display/frame_stats.h"
#include "display/painter.h"
#include "display/planes.h"
#include "display/quality.h"
#include "display/swapchain.h"

enum output_state {
    OUTPUT_UNSET,        /* the next frame is shown with a modeset */
    OUTPUT_STUCK,        /* the same, after switching the CRTC off to clear it */
    OUTPUT_IDLE,         /* lit, and the kernel would take a frame */
    OUTPUT_FLIP_PENDING, /* the kernel has a frame that it has not shown yet */
};

/* Faults that an output passes on to display/recover.c. */
enum output_fault {
    FAULT_NONE,
    FAULT_MENDED,       /* already repaired, and only to be counted */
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
    struct planes planes;
    bool may_use_planes;   /* it is the only output, so no other can want the same planes */
    uint64_t underlay_key; /* of what the GPU last drew, if that was an underlay; otherwise 0 */
    struct frame_clock clock;
    struct frame_stats stats;
    struct quality quality;
    bool may_adapt, cannot_scale;
    unsigned content_steps; /* see display_allow_steps() */
    /* A still picture has no frame rate to keep up, so it gets full quality. */
    bool is_at_rest;
    bool had_poster;
    bool has_depth;
    /* Drawing the next frame while a flip is still pending lets the CPU and the GPU work side by
     * side. It costs a third buffer and a frame of delay, so it starts only after a stutter. */
    bool draws_ahead, lacks_third_buffer;

    bool is_stale;     /* the picture has changed since the last frame was drawn */
    bool is_in_motion; /* the frame before was part of the same animation */
    int64_t change_ns; /* when the picture is next due to change by itself, or NEVER_NS */
    bool is_queued_for_change;
    int64_t retry_ns;    /* draw nothing before this */
    int64_t deadline_ns; /* for the pending flip, or for a device that keeps saying it is busy */
    uint32_t serial;     /* of the pending flip */
    int64_t drawn_for_ns, queued_for_ns;
    uint64_t flips;
    struct log_limit mend_log, quality_log;
};

struct output *output_create(struct kms_device *device, const struct kms_route *route);
void output_destroy(struct output *output);

/* Takes a new plan's route for the same connector. Sets the mode again only if it has changed. */
void output_follow(struct output *output, const struct kms_route *route);

/* Makes the next frame use a modeset instead of a flip. */
void output_reset(struct output *output);

bool output_is_lit(const struct output *output);

/* The viewport that the settings ask for. */
struct viewport output_best_viewport(const struct output *output);

/* The viewport of the next frame, whose quality may have been lowered. */
struct viewport output_viewport(const struct output *output);

/* Lights an output that has no frame yet with the painter's poster, if there is one. */
void output_try_poster(struct output *output, const struct painter *painter);

/* Sets whether quality may be lowered to keep up the frame rate. Only what the route's settings
 * leave on auto is lowered. */
void output_set_adapting(struct output *output, bool may_adapt);

/* Only models need multisampling. With antialias = auto it is left out where it costs too much. */
bool output_multisamples(const struct output *output, const struct gpu_info *gpu, bool is_at_rest);

/* When output_run() next has something to do. */
int64_t output_wake_ns(const struct output *output, enum activity activity);

/* Draws a frame if one is due. It shows the frame only if that needs a modeset; all other frames
 * are shown by output_flip(). */
enum output_fault output_run(struct output *output, struct gpu *gpu, const struct painter *painter,
                             enum activity activity, struct error *err);

/* When the drawn frame may go to the kernel. NEVER_NS if no frame is drawn, or while a flip is
 * pending. */
int64_t output_flip_ns(const struct output *output);

/* The first vblank after after_ns for which this output needs a commit. NEVER_NS if it needs none,
 * or if its vblank times are not known. */
int64_t output_next_vblank_ns(const struct output *output, enum activity activity,
                              int64_t after_ns);

/* Hands the drawn frames of one device's outputs to the kernel, in one commit. If a commit for
 * several outputs is refused, nothing has changed, and the caller should try each output alone. */
enum output_fault output_flip(struct output *const *outputs, int count, struct error *err);

/* Ignores any flip other than the one that this output waits for. */
void output_flipped(struct output *output, const struct kms_flip *flip);
