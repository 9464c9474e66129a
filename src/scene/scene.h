/* Pose, camera and light at one moment, as a plain list of what to draw. No I/O, clock or GL. */
#pragma once

#include <stdint.h>

#include "base/look.h"

struct picture;
struct model;

/* Text, made for one screen's size. */
struct overlay {
    const struct picture *picture; /* NULL for none */
    int width_px, height_px;
};

/* One item on the turntable. All pointers are borrowed. */
struct scene {
    struct look look;
    const struct picture *faces[FACE_COUNT]; /* NULL for a plain face */
    const struct model *model;               /* in place of the cube */
    float model_radius;
    struct overlay caption;
    int64_t zero_ns; /* when it is at its starting yaw */
};

/* What a visitor has added to the pose. */
struct nudge {
    double yaw_deg, pitch_deg, log_zoom;
};

/* All that is on screen: one scene, or one sliding out and the next sliding in. */
struct composition {
    struct scene scenes[2];
    int64_t slide_start_ns, slide_ns; /* slide_ns is 0 with one scene */
    struct nudge nudge;
    struct overlay notice;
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

/* The way from a space of its own to the screen, and the light and the eye in that space, as the
 * vertex shaders take them. */
struct placement {
    float to_clip[16];
    float light[4], eye[4];
};

/* A face that can be seen. In face space it spans -1 to 1 in x and y, and looks along +Z. */
struct face_draw {
    const struct picture *picture;
    struct placement placement;
    bool is_lit;
    struct edge_strip outward; /* the face, fading out over its neighbours and the background */
    struct edge_strip inward;  /* the background, fading out over the face */
};

struct object_draw {
    struct look look;
    int picture_px; /* the detail that a face can show */
    struct face_draw faces[3];
    int face_count;
    const struct model *model;
    struct placement model_placement;
};

struct overlay_draw {
    struct overlay overlay;
    float corners[4][2]; /* in clip space: its top left, bottom left, top right, bottom right */
};

struct draw_list {
    struct rgb background;
    int left_px, bottom_px, width_px, height_px; /* the framebuffer less its margin */
    struct object_draw objects[2];
    struct overlay_draw overlays[3];
    int object_count, overlay_count;
};

/* yaw + spin * time, from 0 to 360. As exact after years as in the first second. */
double scene_yaw_deg(const struct look *look, int64_t time_ns);

/* The viewport less its margin, as the viewer sees it. */
void scene_upright_size(const struct viewport *viewport, int *width_px, int *height_px);

/* How many pixels across a face can be on this screen. */
int scene_face_px(const struct look *look, const struct viewport *viewport);

/* Whether a face is turned so far away that no screen can show it. */
bool scene_hides_face(const struct scene *scene, const struct nudge *nudge, enum face face,
                      int64_t time_ns);

void scene_build(const struct composition *composition, const struct viewport *viewport,
                 int64_t time_ns, struct draw_list *list);
