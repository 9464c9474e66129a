/* The camera: the transforms from the world to the framebuffer. */
#pragma once

#include "scene/pose.h"

/* Where on the screen, as the viewer sees it, an object goes. */
struct framing {
    int width_px, height_px;
    int quarter_turns;
    struct rect area; /* the automatic camera keeps the object inside this area */
    double slide;     /* 0 is in place; -1 is just out of sight on the left, and 1 on the right */
    double zoom;
    double shift_px[2];   /* right and down */
    double rest_distance; /* of the eye from a box that rests; 0 for what suits the box's shape */
};

struct camera {
    vec3 eye;
    mat4 world_to_view, world_to_clip;
    float px_per_unit;   /* the size on screen of one unit, at a distance of one unit */
    double middle_px[2]; /* where the origin is seen, from the left and from the top */
};

void camera_place(const struct look *look, const struct solid *solid, struct pose pose,
                  const struct framing *framing, struct camera *camera);

/* The display's rotation: from clip space as the viewer sees it to the framebuffer's. */
void camera_turn(int quarter_turns, mat4 turn);

/* Fills in the placement of a face or a model. None of its points is further than reach from its
 * own origin. */
void camera_view(struct camera *camera, const struct look *look, mat4 to_world, float reach,
                 struct placement *placement);

/* Takes a point of the plane z = 0, where a face lies, to clip space. */
void camera_project(const struct placement *placement, float x, float y, vec4 clip);
