/* Colours as they are stored in the framebuffer (sRGB), their conversion to linear light, and the
 * colour of text (the ink) that is readable on them. */
#pragma once

#include <stdint.h>

struct rgb {
    float r, g, b; /* 0 to 1 */
};

static inline float rgb_brightness(struct rgb color) {
    return 0.2126F * color.r + 0.7152F * color.g + 0.0722F * color.b;
}

/* Clamps to 0..1, and takes NaN for 0. */
static inline uint8_t byte_from_share(float share) {
    return (uint8_t)(share > 0 ? (share < 1 ? share : 1) * 255 + 0.5F : 0);
}

/* To and from 0xRRGGBB. */
uint32_t rgb_to_hex(struct rgb color);
struct rgb rgb_from_hex(uint32_t hex);

float linear_from_srgb(float stored);
/* Clamps to 0..1. */
float srgb_from_linear(double light);

#define INK_LIGHT 0xffffffU
#define INK_DARK 0x14161aU

/* Returns INK_LIGHT or INK_DARK, whichever has the greater WCAG contrast with the background. */
uint32_t ink_for(struct rgb behind);
