/* The cube's visible faces, each in its own space, and the slivers that smooth their edges. */
#pragma once

#include "scene/camera.h"
#include "scene/scene.h"

/* list must have its size already. */
void cube_build(const struct scene *scene, struct camera *camera, mat4 object_to_world,
                bool antialias, struct draw_list *list);
