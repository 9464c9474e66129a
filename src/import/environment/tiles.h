/* What a ball of each roughness reflects, and the two pictures that are made of that. */
#pragma once

#include "environment/panorama.h"
#include "flat/environment.h"

/* Rough ones need few pixels. Each is a square map, from rim to rim, with y up. */
struct balls {
    int sides[ENVIRONMENT_COLUMNS];
    vec3 *light[ENVIRONMENT_COLUMNS];
};

/* frame holds the camera's right, up and back. */
struct balls balls_reflect(const struct panorama *panorama, mat3 frame);
void balls_clear(struct balls *balls);

void tiles_draw_full(const struct balls *balls, struct image image);
void tiles_draw_lean(const struct balls *balls, struct image image);
