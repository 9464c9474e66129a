/* Plain types that say what to draw and on what. Settings fill them in; the scene reads them. */
#pragma once

#include <stdbool.h>

#include "base/color.h"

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

static inline const char *face_name(enum face face) {
    static const char *const names[] = {"front", "right", "back", "left", "top", "bottom"};
    return names[face];
}

/* A face's width over its height, as a whole number, and the shapes that a box may have. */
#define ASPECT_ONE 10000
#define ASPECT_MIN 3333
#define ASPECT_MAX 30000

enum shading {
    SHADING_PHONG,
    SHADING_BLINN,
    SHADING_PBR, /* with this and the next, the scene is the showroom, and its cube Blinn-Phong */
    SHADING_AUTO,
};

/* Of physically based shading. */
enum detail {
    DETAIL_AUTO,
    DETAIL_FULL,
    DETAIL_LEAN,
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

#define CAPTION_MAX_CHARACTERS 2047
#define CAPTION_SIZE (4 * CAPTION_MAX_CHARACTERS + 4) /* in bytes of UTF-8 */

/* The turning cube's corners sweep a sphere of radius sqrt(3). The camera stays outside it, so
 * every corner is always in front of the eye and nothing is ever cut by the near plane. */
#define OBJECT_RADIUS 1.7320508075688772
#define CAMERA_MIN_DISTANCE 1.75

/* The room that a model needs for its whole animation, in its own space. */
struct model_size {
    float middle[3]; /* the rest count from here; 0 with no animation */
    float half_size[3];
    float foot[2]; /* half of what it stands on, in x and z */
    float reach;   /* from its upright axis */
    float radius;  /* from its centre */
};

struct camera_place {
    bool is_auto;
    struct point at;
};

struct look {
    struct rgb color;
    double aspect; /* of the box's sides, as width over height; 0 or 1 for a cube */
    double yaw_deg, pitch_deg, spin_deg_per_s;
    double pause_s; /* after each quarter turn; 0 for an even spin */
    struct camera_place camera;
    double fov_deg, size; /* a size of 0 is 1 */
    struct point light_position;
    struct rgb light_color;
    enum shading shading;
    double ambient, diffuse, specular, shininess;
    bool is_pbr; /* the object is a model, and is lit by its environment */
    enum detail detail;
    double exposure;
    int has_shadow;
    struct rgb background;

    /* The showroom's own ways, each only while the user has not set what it would change. */
    bool is_highlight_given; /* or else a model's own roughness counts */
    bool has_long_lens;      /* in place of fov_deg */
    bool tilts_to_turn;
    bool has_showroom_light; /* brighter on top, and fading out as a picture comes to rest */
    bool has_soft_highlight; /* which never reaches white */
};

static inline bool look_is_classic(const struct look *look) {
    return look->shading == SHADING_PHONG || look->shading == SHADING_BLINN;
}

struct viewport {
    int width_px, height_px; /* of the framebuffer, before any rotation */
    int quarter_turns;       /* clockwise */
    double margin_percent;   /* kept clear at each edge */
    bool antialias;
    int shrunk_percent; /* of that size that is really drawn, for the display to enlarge; or 0 */
    bool is_lean;       /* where the detail is left to choose */
};
