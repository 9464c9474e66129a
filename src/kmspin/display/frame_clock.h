/* When to draw, and when that frame will be seen. Pure.
 *
 * Most drivers finish a flip at a vertical blank, which sets our pace: the display is "paced".
 * Virtual, USB and SPI displays finish a flip at once, so for them this clock limits the frames to
 * the mode's rate. A display counts as paced if the kernel's frame counter keeps step with time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct frame_clock {
    int64_t period_ns;
    int divisor; /* refreshes per frame */
    bool is_paced;
    bool has_flipped;
    uint32_t flip_sequence;
    int64_t flip_ns;   /* of the last flip */
    int64_t target_ns; /* when the last frame that was drawn was meant to be seen */
    int64_t queued_ns; /* when the frame queued in the kernel should be seen; 0 with none */
    int64_t shown_ns;  /* the nominal time of the last frame that was shown */
};

struct frame_clock frame_clock_start(double refresh_hz, int divisor);

/* The earliest time to start on the next frame. */
int64_t frame_clock_due_ns(const struct frame_clock *clock);

/* For a paced display: the first vblank at which the next frame could be shown. is_drawn says
 * whether that frame has been drawn already. */
int64_t frame_clock_next_ns(const struct frame_clock *clock, int64_t now_ns, bool is_drawn);

/* Starts a frame, and returns the time to draw it for. */
int64_t frame_clock_begin(struct frame_clock *clock, int64_t now_ns);

/* The earliest time to hand that frame to the kernel. At a reduced rate, a frame is drawn at once
 * and its commit is delayed, so that the GPU has all of the frame's refreshes to work in. */
int64_t frame_clock_commit_ns(const struct frame_clock *clock);

void frame_clock_queued(struct frame_clock *clock, int64_t now_ns);

/* Returns how many frames were missed since the previous flip. */
int frame_clock_flipped(struct frame_clock *clock, uint32_t sequence, int64_t time_ns);
