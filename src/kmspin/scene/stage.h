/* Places a scene's object and the camera that looks at it. If the pictures have their own shapes,
 * the box changes shape as it turns, and a full-screen picture comes forward as it comes to rest.
 */
#pragma once

#include "scene/camera.h"

/* A scene at one moment. */
struct shot {
    const struct scene *scene;
    struct pose pose;
    double zoom, slide; /* as in struct framing */
};

struct stage {
    struct shot shot;
    struct solid solid;
    struct camera camera;
    double fullness; /* from 0 in the showroom to 1 when a picture has come all the way forward */
    enum face flat;  /* the side whose picture is at full screen and at rest, or FACE_COUNT */
    float transparency; /* the caller sets this and the next, for a fade */
    int depth_half;     /* 1 puts a model behind any other model, -1 in front, and 0 leaves it be */
};

struct stage stage_for(struct shot shot, const struct viewport *viewport);
