/* When to draw, and when that frame will be seen. Pure.
 *
 * Most drivers finish a flip at a vertical blank, and that paces us. Virtual, USB and SPI displays
 * finish it at once; then this clock holds the frames to the mode's rate. It tells them apart by
 * whether the kernel's frame counter keeps step with time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct frame_clock {
    int64_t period_ns;
    int divisor; /* one frame for so many refreshes */
    bool is_paced;
    bool has_flipped;
    uint32_t flip_sequence;
    int64_t flip_ns;   /* of the last flip */
    int64_t target_ns; /* when the last frame that was drawn was meant to be seen */
    int64_t queued_ns; /* when the frame that the kernel holds should be seen; 0 with none */
    int64_t shown_ns;  /* the slot of the last frame that was shown */
};

struct frame_clock frame_clock_start(double refresh_hz, int divisor);

/* The earliest time to start on the next frame. */
int64_t frame_clock_due_ns(const struct frame_clock *clock);

/* On a paced display: the first vblank that a new frame could be shown at, or the one that has been
 * drawn. */
int64_t frame_clock_next_ns(const struct frame_clock *clock, int64_t now_ns, bool is_drawn);

/* Starts a frame, and returns the time to draw it for. */
int64_t frame_clock_begin(struct frame_clock *clock, int64_t now_ns);

/* The earliest time to hand that frame to the kernel. At a reduced rate it is drawn at once and
 * then held, so that it has all of its refreshes to be drawn in. */
int64_t frame_clock_commit_ns(const struct frame_clock *clock);

void frame_clock_queued(struct frame_clock *clock, int64_t now_ns);

/* Returns how many frames' turns went by unused since the flip before. */
int frame_clock_flipped(struct frame_clock *clock, uint32_t sequence, int64_t time_ns);
