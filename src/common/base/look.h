/* Plain types that say what to draw and on what. The settings fill them in, and the scene reads
 * them. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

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

/* Aspect ratios that differ by less than this share count as equal. */
#define SHAPE_TOLERANCE 0.025

static inline bool is_same_shape(double aspect, double other) {
    return aspect > 0 && other > 0 && fabs(log(aspect / other)) < SHAPE_TOLERANCE;
}

enum picture_layout {
    LAYOUT_AUTO,
    LAYOUT_FULL,
    LAYOUT_SHOWROOM,
};

/* How a picture rests on the screen. A band takes the overlays that would otherwise hide some of a
 * full-screen picture's text. */
enum placing {
    PLACING_SHOWROOM,
    PLACING_FULL,
    PLACING_BAND_BELOW,
    PLACING_BAND_BESIDE,
    PLACING_COUNT,
};

enum transition {
    TRANSITION_TURN,
    TRANSITION_FADE,
    TRANSITION_CUT,
};

enum pattern {
    PATTERN_NONE,
    PATTERN_BARS,
    PATTERN_RAMP,
    PATTERN_PIXELS,
    PATTERN_GEOMETRY,
    PATTERN_MOTION,
};

enum shading {
    SHADING_PHONG,
    SHADING_BLINN,
    SHADING_PBR, /* PBR and AUTO select the showroom, whose cube is lit by Blinn-Phong */
    SHADING_AUTO,
};

/* How exactly physically based shading is worked out. */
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
#define CAMERA_MIN_DISTANCE 1.75

/* The bounds of a model over its whole animation, in the model's own coordinates. */
struct model_size {
    float middle[3]; /* the other members are measured from here; 0 with no animation */
    float half_size[3];
    float foot[2]; /* half the size of the base that it stands on, in x and z */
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
    enum transition transition;

    /* item_settings_finish() sets the rest, from the scene and from which keys the user has set. */
    bool is_highlight_given; /* the user has set it; otherwise a model's own roughness counts */
    bool has_long_lens;      /* the camera uses a long lens in place of fov_deg */
    bool is_framed_closely;  /* the automatic camera fits the object, and not its bounding sphere */
    bool tilts_to_turn;
    bool has_own_shapes;     /* each picture rests in its own shape, and may fill the screen */
    bool takes_shared_shape; /* the cube becomes a box if most of its pictures have one shape */
    bool has_plain_ends; /* a box's top and bottom show only the pictures that are named for them */
    bool has_plain_bars; /* a picture is fitted exactly, between plain bars and with no margin */
    bool is_sharp_at_rest; /* a picture that rests square on to the eye is drawn without mipmaps */
    bool has_showroom_light; /* brighter on top, and fading out as a picture comes to rest */
    bool has_large_type;     /* for a short caption */
    bool has_soft_highlight; /* the highlight never reaches white */
};

struct viewport {
    int width_px, height_px; /* of the framebuffer, before any rotation */
    int quarter_turns;       /* clockwise */
    double margin_percent;   /* kept clear at each edge */
    bool antialias;
    int shrunk_percent; /* the share of that size to draw, for the display to enlarge; 0 for all */
    bool is_lean;       /* with material.detail = auto, models get the lean shader */
    bool is_underlay;   /* the display shows the clip and what is in front of it: see plane_stack */
    uint32_t connector_id; /* 0 for a picture that goes to no display */
    /* A shader gets as many pixels as it can draw in this time, and then this share of their width
     * and height. For both, 0 is no limit. */
    int shader_budget_us, shader_percent;
};

/* Whether models get the lean PBR shader. must_save says that the display's frames have been late.
 */
static inline bool look_is_lean(const struct look *look, bool must_save) {
    return look->detail == DETAIL_AUTO ? must_save : look->detail == DETAIL_LEAN;
}
