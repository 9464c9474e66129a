/* Which outputs hand their frames to the kernel next. Pure.
 *
 * On most graphics devices each does so as soon as it can. On vc4 a commit takes effect only once
 * the one before it has, on whichever CRTC. There, commits have to come in the order of the vblanks
 * that they are for, and those for vblanks that lie close together have to be one commit. */
#pragma once

#include "display/output.h"

/* Returns a bit for each of those that make up the next commit, or 0 if it is not time for one.
 * *wake_ns is when it will be, or NEVER_NS if a frame or a flip has to come first. */
unsigned flip_order_next(struct output *const *outputs, int count, enum activity activity,
                         int64_t now_ns, int64_t *wake_ns);
