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

/* RGBA8, top row first, rows packed. */
struct image {
    int width_px, height_px;
    uint8_t *pixels;
};
