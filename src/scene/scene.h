/* Pose, camera and light at one moment, as a plain list of what to draw. No I/O, clock or GL. */
#pragma once

#include <stdint.h>

#include "base/look.h"

struct picture;

/* Everything on the turntable. The pictures are borrowed. */
struct scene {
    struct look look;
    const struct picture *faces[FACE_COUNT]; /* NULL for a plain face */
};

struct edge_vertex {
    float corner[2]; /* in face space */
    float shift[2];  /* in clip space */
    float opacity;
};

struct edge_strip {
    struct edge_vertex vertices[4 * 6]; /* two triangles for each edge */
    int count;
};

/* A face that can be seen. In face space it spans -1 to 1 in x and y, and looks along +Z. */
struct face_draw {
    const struct picture *picture;
    float to_clip[16];
    float light[4], eye[4]; /* as cube.vert takes them */
    bool is_lit;
    struct edge_strip outward; /* the face, fading out over its neighbours and the background */
    struct edge_strip inward;  /* the background, fading out over the face */
};

struct draw_list {
    struct look look;
    int left_px, bottom_px, width_px, height_px; /* the framebuffer less its margin */
    int picture_px;                              /* the detail that a face can show */
    struct face_draw faces[3];
    int face_count;
};

/* yaw + spin * time, from 0 to 360. As exact after years as in the first second. */
double scene_yaw_deg(const struct look *look, int64_t time_ns);

bool scene_is_moving(const struct scene *scene);

void scene_build(const struct scene *scene, const struct viewport *viewport, int64_t time_ns,
                 struct draw_list *list);
