/* The last few seconds of frame times, in fixed memory. Pure. */
#pragma once

#include <stdint.h>

#define FRAME_STATS_WINDOW 512

struct frame_stats {
    uint64_t frames, missed;
    uint64_t on_time; /* seen within a millisecond of the moment that they were drawn for */
    uint32_t intervals_us[FRAME_STATS_WINDOW];
    uint64_t interval_count;
};

struct frame_summary {
    double fps;
    double p50_ms, p95_ms, p99_ms, max_ms;
};

/* Records the time between two frames of a running animation. */
void frame_stats_add(struct frame_stats *stats, int64_t interval_ns, int missed);

/* The time that the newest frame but so many took, or 0 if that is not known. stats may be NULL. */
int64_t frame_stats_interval_ns(const struct frame_stats *stats, int age);

/* All zero with no intervals yet. */
struct frame_summary frame_stats_summary(const struct frame_stats *stats);
