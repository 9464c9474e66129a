/* Works out pose, camera and light at one moment, as a draw list. It uses no I/O, clock or GL. */
#pragma once

#include "scene/composition.h"

void scene_build(const struct composition *composition, const struct viewport *viewport,
                 int64_t time_ns, struct draw_list *list);

/* The most pixels that the longer side of a face can cover on this screen. */
int scene_face_px(const struct scene *scene, const struct viewport *viewport);

/* Whether a face is turned so far away that no screen can show it. */
bool scene_hides_face(const struct scene *scene, const struct nudge *nudge, enum face face,
                      int64_t time_ns);

/* Returns a bit for each face that comes into view on this screen if no visitor turns the cube. */
unsigned scene_faces_ever_seen(const struct scene *scene, const struct viewport *viewport);
