/* The greys that go behind a picture with transparency, as 0xRRGGBB. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BACKING_LIGHT 0xf2f2f2
#define BACKING_MIDDLE 0x8c8c8c
#define BACKING_DARK 0x3a3d44

/* Chooses a grey on which marks can be seen. counts has their number for each brightness. */
static inline uint32_t backing_for_marks(const int64_t counts[256]) {
    int64_t all = 0, dark = 0, light = 0;
    for (int value = 0; value < 256; value++) {
        all += counts[value];
        dark += value < 100 ? counts[value] : 0;
        light += value > 180 ? counts[value] : 0;
    }
    bool has_dark = dark * 8 > all, has_light = light * 8 > all;
    return !has_light ? BACKING_LIGHT : has_dark ? BACKING_MIDDLE : BACKING_DARK;
}
