/* What the files of this module share. */
#pragma once

#include "base/clock.h"
#include "display/display.h"

/* How often to retry after a fault whose end the kernel does not announce, such as another program
 * being master. */
#define RETRY_NS (500 * NS_PER_MS)

struct display {
    struct display_config config;
    struct painter painter;
    enum activity activity;
    bool is_on, is_away;

    struct kms_device *device;
    struct gpu *gpu;
    bool with_depth, gpu_has_depth, gpu_multisamples;
    struct gpu_info last_gpu; /* zeroed until a GPU has been started */
    int render_nodes;         /* how many were usable when the GPU started */
    int64_t render_check_ns;  /* when to count the render nodes again */
    int64_t render_news_ns;   /* of the last hotplug event or GPU start */
    bool own_gpu_only;        /* another device's GPU was tried, and its buffers were refused */
    struct kms_plan plan;
    struct output *outputs[KMS_ROUTES_MAX]; /* in the order of the plan's routes */
    int output_count;

    int64_t scan_ns, last_scan_ns;
    int64_t last_news_ns; /* of a hotplug event */
    int64_t gpu_retry_ns, gpu_backoff_ns;
    struct error trouble; /* why nothing is shown; empty when all is well */

    uint64_t frames;
    bool has_progressed;
    unsigned recoveries;
    struct error last_recovery;
    struct log_limit trouble_log, fault_log, mode_log, missing_mode_log, gpu_log;
};

/* scan.c: which graphics device, and which outputs. */
void scan_run(struct display *display);
void scan_again_at(struct display *display, int64_t time_ns);
void scan_adopt_device(struct display *display, struct kms_device *device);
void scan_announce_device(struct display *display, int fd);
void scan_close_device(struct display *display, bool restore);
void scan_close_gpu(struct display *display);
void scan_set_trouble(struct display *display, const struct error *trouble);

/* poster.c */
void poster_light_outputs(struct display *display);

/* recover.c: what to do about a fault. It may destroy any output. */
void recover(struct display *display, struct output *output, enum output_fault fault,
             struct error *err);
