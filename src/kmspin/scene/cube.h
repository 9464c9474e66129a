/* The visible faces of the cube or box, each in its own space, and their smooth edges. */
#pragma once

#include "scene/camera.h"

/* list gives the size in pixels. */
void cube_build(const struct scene *scene, const struct solid *solid, struct pose pose,
                struct camera *camera, const struct draw_list *list, bool antialias,
                struct object_draw *object);
