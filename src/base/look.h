/* Plain types that say what to draw and on what. Settings fill them in; the scene reads them. */
#pragma once

#include <stdbool.h>

struct rgb {
    float r, g, b; /* 0 to 1, as stored in the framebuffer */
};

struct point {
    double x, y, z;
};

enum face {
    FACE_FRONT,
    FACE_RIGHT,
    FACE_BACK,
    FACE_LEFT,
    FACE_TOP,
    FACE_BOTTOM,
    FACE_COUNT,
};
#define SIDE_COUNT 4 /* the faces before FACE_TOP */

enum shading {
    SHADING_PHONG,
    SHADING_BLINN,
};

enum fit {
    FIT_CONTAIN,
    FIT_COVER,
    FIT_STRETCH,
};

/* The axis of a model's file that points up. */
enum up_axis {
    UP_AUTO,
    UP_X,
    UP_Y,
    UP_Z,
    UP_MINUS_X,
    UP_MINUS_Y,
    UP_MINUS_Z,
};

#define CAPTION_SIZE 2048

/* The turning cube's corners sweep a sphere of radius sqrt(3). The camera stays outside it, so
 * every corner is always in front of the eye and nothing is ever cut by the near plane. */
#define OBJECT_RADIUS 1.7320508075688772
#define CAMERA_MIN_DISTANCE 1.75

struct camera_place {
    bool is_auto;
    struct point at;
};

struct look {
    struct rgb color;
    double yaw_deg, pitch_deg, spin_deg_per_s;
    struct camera_place camera;
    double fov_deg;
    struct point light_position;
    struct rgb light_color;
    enum shading shading;
    double ambient, specular, shininess;
    bool is_highlight_given; /* by the user, so a model's own roughness does not count */
    struct rgb background;
};

struct viewport {
    int width_px, height_px; /* of the framebuffer, before any rotation */
    int quarter_turns;       /* clockwise */
    double margin_percent;   /* kept clear at each edge */
    bool antialias;
    int shrunk_percent; /* of that size that is really drawn, for the display to enlarge; or 0 */
};
