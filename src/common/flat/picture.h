/* A picture that is ready for the GPU: a header, then RGBA8 levels, top row first, each half the
 * size of the one before. With more than one level, the sides are powers of two and the levels go
 * down to 1x1, which is what plain GLES 2.0 needs for mipmaps. */
#pragma once

#include "base/error.h"
#include "base/look.h"
#include "base/screen.h"
#include "flat/clip.h"
#include "flat/shader.h"

#define PICTURE_SIDE_MAX_PX 8192
/* The largest texture that every supported GPU accepts. It is more than a face covers at 4K. */
#define FACE_SIDE_MAX_PX 2048

#define BRIGHTNESS_GRID 8

/* What the helper has found out about a picture. A member is 0 where it does not apply. */
struct picture_traits {
    /* The brightness of each cell of a backdrop or a full-screen picture. */
    uint8_t brightness[BRIGHTNESS_GRID][BRIGHTNESS_GRID];
    uint32_t aspect;  /* of a shaped face in the showroom, in ASPECT_ONEs */
    uint16_t placing; /* of a shaped face: an enum placing */
    /* A corner logo is hard to see on backgrounds in this range of brightness. If there is such a
     * range, the picture's lower half is the logo again, on a plate. */
    uint8_t lost_from, lost_to;
    struct clip_traits clip;
    struct shader_traits shader;
};

struct picture_header {
    uint32_t width_px, height_px, level_count;
    struct picture_traits traits;
};

struct picture {
    uint64_t id; /* never used twice in a process, so GPU copies can be found by it */
    int width_px, height_px, level_count;
    const uint8_t *levels;
    /* A picture with no stored levels has this function, which draws it at any square size. */
    void (*paint)(struct image *image);
    struct picture_traits traits;
    const char *shader; /* the text of a shader, which has no levels; otherwise NULL */
    bool is_plain;      /* it is opaque and never scaled, so it needs no blending and no filter */
};

uint64_t picture_new_id(void);

/* Whether the picture, which may be NULL, is the first frame of a clip. */
static inline bool picture_is_clip(const struct picture *picture) {
    return picture && picture->traits.clip.length_ns;
}

/* Whether the picture, which may be NULL, is a shader whose result depends on the time. */
static inline bool picture_is_moving_shader(const struct picture *picture) {
    return picture && picture->shader && picture->traits.shader.is_animated;
}

/* The result points into bytes. */
bool picture_parse(const uint8_t *bytes, size_t size, struct picture *picture, struct error *err);

int picture_full_level_count(int width_px, int height_px);

/* The size of the first level_count levels, which is also the offset of the next level. */
size_t picture_levels_bytes(int width_px, int height_px, int level_count);

/* Averages 2x2 pixels into the next level. to may be from->pixels. */
struct image picture_halve(const struct image *from, uint8_t *to);
