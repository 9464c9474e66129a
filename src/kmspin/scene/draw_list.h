/* One frame, as layers from back to front: the backdrop, each object over its shadow, and then the
 * overlays. It is plain data, and points only to assets. */
#pragma once

#include "base/look.h"

struct picture;
struct model;
struct environment;

/* Part of a picture that was made for one screen's size, and is shown pixel for pixel. */
struct overlay {
    const struct picture *picture; /* NULL for none */
    int width_px, height_px, top_px;
};

struct edge_vertex {
    float corner[2]; /* from -1 to 1 across the face */
    float shift[2];  /* in clip space */
    float opacity;
};

struct edge_strip {
    struct edge_vertex vertices[4 * 2 * 6]; /* two bands of two triangles for each edge */
    int count;
};

/* The way from a space of its own to the screen, and the light and the eye in that space, as the
 * vertex shaders take them. */
struct placement {
    float to_clip[16];
    float light[4], eye[4];
};

/* A face that can be seen. In its own space it lies in the plane z = 0, and looks along +Z. */
struct face_draw {
    enum face face;
    const struct picture *picture;
    struct placement placement;
    float half_size[2];
    float ambient, diffuse, specular;
    bool is_sharp;      /* it rests square on to the eye, so mipmaps would only blur it */
    float opaque[4][2]; /* the corners, anticlockwise, of what lies within its edges */
    struct edge_strip edges;
};

/* A square from -1 to 1, which is darkest within the core and fades to nothing at its sides. */
struct shadow_draw {
    float to_clip[16];
    float half_size[2], core[2]; /* in widths of the blur */
    float darkness;              /* 0 for no shadow */
    float glow;                  /* of the floor round it, which is what shows it on black */
};

struct object_draw {
    struct look look;
    struct shadow_draw shadow;
    int picture_px; /* the detail that a face can show */
    struct face_draw faces[3];
    int face_count;
    const struct model *model;
    struct placement model_placement;
    float to_view[16];                     /* from the model's own space to the camera's frame */
    const struct environment *environment; /* NULL for the point light */
    bool is_lean;
    int64_t animation_ns;
};

/* In clip space: its top left, bottom left, top right and bottom right, as the viewer sees it. */
struct quad {
    float corners[4][2];
};

struct overlay_draw {
    struct overlay overlay;
    struct quad quad;
    float opacity;
};

/* In the framebuffer. Zero is empty. */
struct pixel_box {
    int left_px, bottom_px, right_px, top_px;
};

/* Up to two pictures, as one item's fades into the next's, mixed over the background in one pass.
 */
struct backdrop_draw {
    const struct picture *pictures[2];
    float weights[2];
    int count;
    struct quad quad;
    struct pixel_box hidden; /* behind a face, and so left out */
};

struct draw_list {
    struct rgb background;
    int left_px, bottom_px, width_px, height_px; /* the framebuffer less its margin */
    struct backdrop_draw backdrop;
    struct object_draw objects[2];
    struct overlay_draw overlays[7];
    int object_count, overlay_count;
};
