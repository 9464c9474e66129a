/* Plain types about displays and buffers that cross layers. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CONNECTOR_NAME_SIZE 32
#define CONNECTOR_SECTIONS_MAX 16

struct mode_config {
    int width_px, height_px; /* 0 for auto */
    double refresh_hz;       /* 0 for any */
};

enum rotate_config {
    ROTATE_0,
    ROTATE_90,
    ROTATE_180,
    ROTATE_270,
    ROTATE_AUTO,
};

enum toggle {
    TOGGLE_OFF,
    TOGGLE_ON,
    TOGGLE_AUTO,
};

enum kms_api_config {
    KMS_API_AUTO,
    KMS_API_LEGACY,
};

enum quality_config {
    QUALITY_CONFIG_AUTO,
    QUALITY_CONFIG_FULL,
};

/* The [display] keys that may differ between connectors. */
struct output_config {
    char connector[CONNECTOR_NAME_SIZE];
    struct mode_config mode;
    enum rotate_config rotate;
    double margin_percent;
    enum toggle antialias;
    double max_fps; /* 0 for the mode's rate */
};

struct display_config {
    char device[PATH_MAX];               /* empty for auto */
    char connector[CONNECTOR_NAME_SIZE]; /* empty for all */
    enum kms_api_config api;
    enum quality_config quality;
    struct output_config every_output;
    struct output_config outputs[CONNECTOR_SECTIONS_MAX];
    int output_count;
};

/* A finished frame, as the GPU describes it to the display. */
#define BUFFER_PLANES_MAX 4
struct scanout_buffer {
    void *token;     /* for releasing the buffer; a later buffer may get the same token */
    uint32_t serial; /* unique to this buffer */
    uint32_t width_px, height_px, format;
    uint64_t modifier; /* DRM_FORMAT_MOD_INVALID for an implicit layout */
    int plane_count;
    uint32_t handles[BUFFER_PLANES_MAX], pitches[BUFFER_PLANES_MAX], offsets[BUFFER_PLANES_MAX];
};

/* Writes every pixel of an XRGB8888 screen, whose size the caller knows. */
typedef void screen_fill_fn(const void *context, uint8_t *screen, size_t pitch);

/* A frame of a clip in 8-bit YUV 4:2:0. The planes Y, U and V follow each other, top row first,
 * with rows packed. */
struct clip_frame {
    uint64_t serial;         /* never used twice in a process */
    int width_px, height_px; /* as it is stored; both are even */
    int quarter_turns;       /* clockwise, to make it upright */
    bool is_bt709;           /* or else BT.601 */
    bool is_full_range;
    const uint8_t *planes;
};

static inline size_t clip_frame_bytes(int width_px, int height_px) {
    return (size_t)width_px * (size_t)height_px * 3 / 2;
}

/* Returns the offset of plane 0, 1 or 2. */
static inline size_t clip_frame_offset(int width_px, int height_px, int plane) {
    return plane ? (size_t)width_px * (size_t)height_px * (size_t)(3 + plane) / 4 : 0;
}

/* A rectangle in the framebuffer, from its top left corner. */
struct screen_rect {
    int left_px, top_px, width_px, height_px;
};

/* An upright picture in RGBA8 with premultiplied alpha, which is shown pixel for pixel. */
struct stacked_picture {
    uint64_t key; /* differs if the pixels do */
    const uint8_t *pixels;
    struct screen_rect rect;
};

#define STACK_PICTURES_MAX 7

/* A screen whose clip, and whatever is in front of that, a display could show without the GPU. */
struct plane_stack {
    /* Differs if what is behind the clip does, and is 0 if the clip hides it all. */
    uint64_t underlay_key;
    const struct clip_frame *frame; /* it lies as the framebuffer does */
    struct screen_rect rect;
    struct stacked_picture pictures[STACK_PICTURES_MAX];
    int picture_count;
};

/* RGBA8, top row first, rows packed. */
struct image {
    int width_px, height_px;
    uint8_t *pixels;
};
