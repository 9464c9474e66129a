/* A panorama as a rough surface reflects it. */
#pragma once

#include "environment/panorama.h"

struct blur *blur_create(const struct panorama *panorama);
void blur_destroy(struct blur *blur);

/* The mean light round a direction, weighted by the lobe of that roughness. */
void blur_sample(const struct blur *blur, vec3 direction, float roughness, vec3 light);
