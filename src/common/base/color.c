#include "base/color.h"

#include <math.h>

#define EVEN_LUMINANCE 0.196F /* where both inks have the same contrast */

uint32_t rgb_to_hex(struct rgb color) {
    return (uint32_t)(lroundf(color.r * 255) << 16 | lroundf(color.g * 255) << 8 |
                      lroundf(color.b * 255));
}

struct rgb rgb_from_hex(uint32_t hex) {
    return (struct rgb){(float)(hex >> 16 & 255) / 255, (float)(hex >> 8 & 255) / 255,
                        (float)(hex & 255) / 255};
}

float linear_from_srgb(float stored) {
    return stored <= 0.04045F ? stored / 12.92F : powf((stored + 0.055F) / 1.055F, 2.4F);
}

uint32_t ink_for(struct rgb behind) {
    struct rgb light = {linear_from_srgb(behind.r), linear_from_srgb(behind.g),
                        linear_from_srgb(behind.b)};
    return rgb_brightness(light) > EVEN_LUMINANCE ? INK_DARK : INK_LIGHT;
}

float srgb_from_linear(double light) {
    light = fmin(fmax(light, 0), 1);
    return (float)(light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}
