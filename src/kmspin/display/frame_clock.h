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
    int64_t flip_ns;    /* of the last flip */
    int64_t target_ns;  /* when the last frame that was drawn was meant to be seen */
    int64_t queued_ns;  /* when the frame queued in the kernel should be seen; 0 with none */
    int64_t shown_ns;   /* the nominal time of the last frame that was shown */
    bool is_for_change; /* the last frame was drawn for a change that was announced */
    bool rounds_up;     /* a change that is due very near to a vblank waits for the next vblank */
};

struct frame_clock frame_clock_start(double refresh_hz, int divisor);

/* The earliest time to start on the next frame. */
int64_t frame_clock_due_ns(const struct frame_clock *clock);

/* For a paced display: the first vblank at which the next frame could be shown. is_drawn says
 * whether that frame has been drawn already. */
int64_t frame_clock_next_ns(const struct frame_clock *clock, int64_t now_ns, bool is_drawn);

/* When to start on the frame that shows a change which is due at due_ns. That may be NEVER_NS. */
int64_t frame_clock_change_ns(const struct frame_clock *clock, int64_t due_ns);

/* Starts a frame, and returns when it will be seen. due_ns is as above. */
int64_t frame_clock_begin(struct frame_clock *clock, int64_t now_ns, int64_t due_ns);

/* The time to draw that frame for. It differs by a moment from the time at which the frame will be
 * seen only for a change. */
int64_t frame_clock_paint_ns(const struct frame_clock *clock);

/* The earliest time to hand that frame to the kernel. At a reduced rate, a frame is drawn at once
 * and its commit is delayed, so that the GPU has all of the frame's refreshes to work in. */
int64_t frame_clock_commit_ns(const struct frame_clock *clock);

void frame_clock_queued(struct frame_clock *clock, int64_t now_ns);

/* Returns how many frames were missed since the previous flip. */
int frame_clock_flipped(struct frame_clock *clock, uint32_t sequence, int64_t time_ns);
