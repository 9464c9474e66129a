/* Which outputs hand their frames to the kernel next. Pure.
 *
 * On most graphics devices, each output commits as soon as it can. On vc4, a commit takes effect
 * only after the previous commit has, even on another CRTC. There, commits must be made in the
 * order of their vblanks, and outputs whose vblanks lie close together must share one commit. */
#pragma once

#include "display/output.h"

/* Returns a bit for each output in the next commit, or 0 if no commit is due yet. *wake_ns is when
 * the commit will be due, or NEVER_NS if a frame must be drawn or a flip must complete first. */
unsigned flip_order_next(struct output *const *outputs, int count, enum activity activity,
                         int64_t now_ns, int64_t *wake_ns);
