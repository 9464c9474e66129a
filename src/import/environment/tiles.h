/* What a ball of each roughness reflects of the environment (a matcap), and the two atlases of
 * tiles that are drawn from those balls. */
#pragma once

#include "environment/panorama.h"
#include "flat/environment.h"

/* Each ball is a square picture, from rim to rim, with y up. Rougher balls need fewer pixels. */
struct balls {
    int sides[ENVIRONMENT_COLUMNS];
    vec3 *light[ENVIRONMENT_COLUMNS];
};

/* frame holds the camera's right, up and back axes. */
struct balls balls_reflect(const struct panorama *panorama, mat3 frame);
void balls_clear(struct balls *balls);

void tiles_draw_full(const struct balls *balls, struct image image);
void tiles_draw_lean(const struct balls *balls, struct image image);
