/* Pose, camera and light at one moment, as a plain list of what to draw. No I/O, clock or GL. */
#pragma once

#include "base/util.h"
#include "scene/draw_list.h"
#include "scene/layout.h"

/* One item on the turntable. All pointers are borrowed. */
struct scene {
    struct look look;
    bool is_empty;                           /* no object, and no caption */
    const struct picture *faces[FACE_COUNT]; /* NULL for a plain face */
    const struct model *model;               /* in place of the cube */
    struct model_size model_size;
    const struct environment *environment;

    struct layout_needs needs;
    struct overlay captions[FACE_COUNT]; /* each while its face leads */
    struct overlay logo, qr;
    const struct picture *backdrop;

    int64_t zero_ns; /* when its own time is 0 */
    bool is_held;    /* between these two moments of its own time */
    int64_t held_from_ns, held_until_ns;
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

static inline int64_t scene_own_ns(const struct scene *scene, int64_t time_ns) {
    int64_t own_ns = time_ns - scene->zero_ns;
    return scene->is_held ? CLAMP_TO(own_ns, scene->held_from_ns, scene->held_until_ns) : own_ns;
}

/* The viewport less its margin, as the viewer sees it, and the layout within that. */
void scene_upright_size(const struct viewport *viewport, int *width_px, int *height_px);
struct layout scene_layout(const struct layout_needs *needs, const struct viewport *viewport);

/* How many pixels the longer side of a face can be on this screen. */
int scene_face_px(const struct scene *scene, const struct viewport *viewport);

/* Whether a face is turned so far away that no screen can show it. */
bool scene_hides_face(const struct scene *scene, const struct nudge *nudge, enum face face,
                      int64_t time_ns);

/* A bit for each face that the show, left to itself, turns into view on this screen. */
unsigned scene_faces_ever_seen(const struct scene *scene, const struct viewport *viewport);

void scene_build(const struct composition *composition, const struct viewport *viewport,
                 int64_t time_ns, struct draw_list *list);
