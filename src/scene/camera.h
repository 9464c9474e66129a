/* From the world to the framebuffer. */
#pragma once

#include <cglm/cglm.h>

#include "base/look.h"

struct camera {
    vec3 eye;
    mat4 world_to_clip;
    float px_per_unit; /* of something one unit away */
};

/* width_px and height_px are the part of the framebuffer that is drawn on. */
void camera_place(const struct look *look, int width_px, int height_px, int quarter_turns,
                  struct camera *camera);
