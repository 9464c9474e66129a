/* How an object stands at a moment, and the space that it takes up. */
#pragma once

#include <cglm/cglm.h>

#include "scene/composition.h"

struct pose {
    double yaw_deg, pitch_deg;
    double turning; /* 0 at a stop and 1 halfway to the next, for an object that rests */
    double facing;  /* 1 while a picture rests square on to the eye, and 0 once it is well away */
};

struct pose pose_at(const struct scene *scene, const struct nudge *nudge, int64_t time_ns);

/* The pose at a moment of the item's own time. */
struct pose pose_at_own_time(const struct look *look, const struct nudge *nudge, int64_t own_ns);

struct pose pose_at_rest(const struct look *look); /* at a stop */
struct pose pose_in_turn(const struct look *look); /* halfway between two stops */

void pose_matrix(struct pose pose, mat4 object_to_world);

/* How squarely a face looks at the eye, from 1 to -1. An automatic camera is somewhere on +Z. */
float pose_facing(struct pose pose, const struct look *look, enum face face);

/* The side that looks most directly at the eye. */
enum face pose_leading_side(struct pose pose, const struct look *look);

/* Each face's picture, seen from outside: where its right and its up point, and its normal. */
extern const struct face_axes { float right[3], up[3], normal[3]; } face_axes[FACE_COUNT];

/* The size of an object and of its shadow. The shadow is a rectangle on the floor, called the core,
 * which is blurred outward. */
struct solid {
    vec3 shift;  /* the automatic camera moves a model by this, to centre its whole animation */
    vec3 middle; /* the centre of the animation, after the shift */
    vec3 half_size;
    float reach;  /* from its upright axis */
    float radius; /* from its centre */
    bool is_box;
    float floor_y, shadow_core[2], shadow_blur; /* the blur is 0 for no shadow */
};

struct solid solid_of(const struct scene *scene);

/* A box whose front and back have one aspect ratio, and whose left and right have another. */
struct solid solid_of_box(const struct look *look, double front_aspect, double right_aspect);
