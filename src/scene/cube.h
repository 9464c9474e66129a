/* The cube's visible faces, each in its own space, and the slivers that smooth their edges. */
#pragma once

#include "scene/camera.h"
#include "scene/scene.h"

/* list gives the size in pixels. */
void cube_build(const struct scene *scene, struct camera *camera, mat4 object_to_world,
                const struct draw_list *list, bool antialias, struct object_draw *object);

void cube_normal(enum face face, vec3 normal);
