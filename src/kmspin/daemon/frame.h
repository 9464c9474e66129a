/* One frame, from the show to the GPU. This file owns the renderer, and makes all of the daemon's
 * GL calls. */
#pragma once

#include "clips/clips.h"
#include "daemon/shader_guard.h"
#include "instruments/instruments.h"

/* The renderer is created on first use. */
struct frame_drawer {
    struct show *show;       /* borrowed */
    struct display *display; /* borrowed */
    struct clips *clips;     /* borrowed */
    struct renderer *renderer;
    struct instruments instruments;
    struct shader_guard guard;
    bool is_playing;   /* the show's clock is running */
    int64_t change_ns; /* for the painter's next_change_ns */
    bool is_animating; /* if so, uploads go in small steps */
};

/* The painter's paint, stack and forget_gpu. */
bool frame_draw(struct frame_drawer *drawer, const struct viewport *viewport, int64_t present_ns,
                struct error *err);
bool frame_stack(struct frame_drawer *drawer, const struct viewport *viewport, int64_t present_ns,
                 struct plane_stack *stack);
void frame_forget_gpu(struct frame_drawer *drawer);

/* Draws the show into an image of the viewport's size. time_ns is on the show's clock. Needs a
 * GPU. */
bool frame_capture(struct frame_drawer *drawer, const struct viewport *viewport, int64_t time_ns,
                   struct image *image, struct error *err);

/* For the library, and for the instruments. */
struct uploader frame_uploader(struct frame_drawer *drawer);
struct forgetter frame_forgetter(struct frame_drawer *drawer);
