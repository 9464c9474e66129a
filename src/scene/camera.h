/* From the world to the framebuffer. */
#pragma once

#include <cglm/cglm.h>

#include "scene/scene.h"

/* Where on the screen, as the viewer sees it, an object goes. */
struct framing {
    int width_px, height_px;
    int quarter_turns;
    double radius;  /* of the object */
    int caption_px; /* that the automatic camera leaves free at the bottom */
    double slide;   /* to the right, in screen widths */
    double zoom;
};

struct camera {
    vec3 eye;
    mat4 world_to_clip;
    float px_per_unit; /* of something one unit away */
};

void camera_place(const struct look *look, const struct framing *framing, struct camera *camera);

/* From the viewer's clip space to the framebuffer's. */
void camera_turn(int quarter_turns, mat4 turn);

/* For something whose points lie within reach of its own origin. */
void camera_view(struct camera *camera, const struct look *look, mat4 to_world, float reach,
                 struct placement *placement);
