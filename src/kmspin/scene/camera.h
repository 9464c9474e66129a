/* From the world to the framebuffer. */
#pragma once

#include "scene/pose.h"

/* Where on the screen, as the viewer sees it, an object goes. */
struct framing {
    int width_px, height_px;
    int quarter_turns;
    struct rect area; /* that the automatic camera keeps it in */
    double slide;     /* from -1, where it has just left on the left, to 1 on the right */
    double zoom;
};

struct camera {
    vec3 eye;
    mat4 world_to_view, world_to_clip;
    float px_per_unit; /* of something one unit away */
};

void camera_place(const struct look *look, const struct solid *solid, struct pose pose,
                  const struct framing *framing, struct camera *camera);

/* From the viewer's clip space to the framebuffer's. */
void camera_turn(int quarter_turns, mat4 turn);

/* For something whose points lie within reach of its own origin. */
void camera_view(struct camera *camera, const struct look *look, mat4 to_world, float reach,
                 struct placement *placement);

/* Takes a point of the plane z = 0, where a face lies, to clip space. */
void camera_project(const struct placement *placement, float x, float y, vec4 clip);
