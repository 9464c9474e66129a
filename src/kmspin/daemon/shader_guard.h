/* Watches the owner's shaders once they are on screen, as a shader that has passed its trial can
 * still do harm at a later time. Harm goes into the shader's record, which outlasts the process, so
 * a shader that crashes or hangs kmspin cannot cause a restart loop. */
#pragma once

#include "display/display.h"
#include "show/show.h"

/* Start with a zeroed struct. */
struct shader_guard {
    struct shader_use shaders[SHADER_USES_MAX]; /* of the last frame */
    int count;
    bool is_armed, has_lost_gpu;
    uint64_t seen_intervals;
    int crawling_frames; /* in a row */
};

/* Call it before a frame is drawn. Until shader_guard_run(), a crash or a hang is put down to the
 * frame's shaders, and a hang ends the process. */
void shader_guard_arm(struct shader_guard *guard, const struct draw_list *list);

/* Call it before a shader's picture is freed. */
void shader_guard_forget(struct shader_guard *guard, const void *part);

/* Call it after each display_run(). Returns whether it has taken a shader out of the show. */
bool shader_guard_run(struct shader_guard *guard, struct show *show,
                      const struct display_report *display);
