/* Finds the faces of the cube or box that can be seen, and places and lights each face. */
#pragma once

#include "scene/camera.h"

/* list gives the screen's size. */
void cube_build(const struct scene *scene, const struct solid *solid, struct pose pose,
                struct camera *camera, const struct draw_list *list, bool antialias,
                struct cube_layer *cube);
