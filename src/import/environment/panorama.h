/* The light that reaches a point from every direction, as an equirectangular picture in linear
 * light. For a direction (x, y, z), u = 0.5 + atan2(z, x) / 2 pi, and the top row is +Y. */
#pragma once

#include <cglm/cglm.h>

#include "base/error.h"

#define PANORAMA_WIDTH 512
#define PANORAMA_HEIGHT 256

struct panorama {
    vec3 light[PANORAMA_HEIGHT][PANORAMA_WIDTH];
};

/* The right, up and back axes of a camera that looks at the origin from this bearing and height.
 * The bearing runs from +Z toward +X. */
void panorama_frame(float bearing_deg, float height_deg, mat3 frame);

/* Calls visit() with the direction through the middle of each pixel. */
typedef void panorama_fn(void *context, int x, int y, vec3 direction);
void panorama_visit(panorama_fn *visit, void *context);

void panorama_sample(const struct panorama *panorama, vec3 direction, vec3 light);

/* studio.c */
void panorama_paint_studio(struct panorama *panorama);

/* radiance.c: reads a Radiance picture of any size, a row at a time. */
bool panorama_read(const uint8_t *bytes, size_t size, struct panorama *panorama, struct error *err);
