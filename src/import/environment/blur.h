/* Blurs a panorama as a rough surface does when it reflects it. */
#pragma once

#include "environment/panorama.h"

struct blur *blur_create(const struct panorama *panorama);
void blur_destroy(struct blur *blur);

/* The mean light around a direction, weighted by the specular lobe for the given roughness. */
void blur_sample(const struct blur *blur, vec3 direction, float roughness, vec3 light);
