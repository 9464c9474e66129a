/* Choosing a display's mode. Pure. */
#pragma once

#include "kms/snapshot.h"

#define MODE_NAME_SIZE 32

/* Computed from the pixel clock and the totals, because vrefresh is rounded and cannot tell 59.94
 * from 60. For an interlaced mode this is the rate of fields. */
double mode_refresh_hz(const drmModeModeInfo *mode);
int mode_pixels(const drmModeModeInfo *mode);
bool mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b);

/* Such as 1920x1080@59.94, or 1920x1080i@50. */
void mode_name(const drmModeModeInfo *mode, char out[MODE_NAME_SIZE]);

/* The connector's modes by name, each once. */
void mode_list(const struct kms_connector *connector, char *out, size_t size);

struct mode_limits {
    int width_px, height_px, pixels;
};

struct mode_choice {
    const drmModeModeInfo *mode; /* NULL if none is within the limits */
    const char *why;
    bool lacks_configured_mode; /* display.mode names a mode that is not offered */
};

struct mode_choice mode_choose(const struct kms_connector *connector,
                               const struct mode_config *config, struct mode_limits limits);
