#include "kms/mode.h"

#include <math.h>
#include <string.h>

#define SMOOTH_HZ 49.0
/* A display up to an ultrawide 3440x1440 is driven at its native size. On a larger display, a
 * board's GPU cannot fill the screen at 60 Hz, and a TV scales 1080p up well. */
#define NATIVE_PIXELS_MAX (3440 * 1440)
#define REDUCED_PIXELS_MAX (1920 * 1200)
#define SAME_RATE_HZ 0.6 /* 60 finds 59.94, and 144 finds 143.6 */

static bool is_interlaced(const drmModeModeInfo *mode) {
    return mode->flags & DRM_MODE_FLAG_INTERLACE;
}

double mode_refresh_hz(const drmModeModeInfo *mode) {
    if (!mode->clock || !mode->htotal || !mode->vtotal)
        return mode->vrefresh ? mode->vrefresh : 60;
    double hz = mode->clock * 1000.0 / mode->htotal / mode->vtotal / MAX_OF(mode->vscan, 1);
    hz *= (is_interlaced(mode) ? 2 : 1) / (mode->flags & DRM_MODE_FLAG_DBLSCAN ? 2.0 : 1.0);
    /* SPI panels and firmware framebuffers give a clock of 1 kHz, as they have no timings. */
    return hz >= 1 && mode->clock > 1 ? hz : 60;
}

int mode_pixels(const drmModeModeInfo *mode) {
    return mode->hdisplay * mode->vdisplay;
}

bool mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b) {
    return memcmp(a, b, offsetof(drmModeModeInfo, vrefresh)) == 0 && a->flags == b->flags;
}

void mode_name(const drmModeModeInfo *mode, char out[MODE_NAME_SIZE]) {
    text_format(out, MODE_NAME_SIZE, "%dx%d%s@%g", mode->hdisplay, mode->vdisplay,
                is_interlaced(mode) ? "i" : "", round(mode_refresh_hz(mode) * 100) / 100);
}

void mode_list(const struct kms_connector *connector, char *out, size_t size) {
    out[0] = '\0';
    char name[MODE_NAME_SIZE], previous[MODE_NAME_SIZE] = "";
    for (int i = 0; i < connector->mode_count; i++) {
        mode_name(&connector->modes[i], name);
        if (strcmp(name, previous) != 0)
            text_append(out, size, "%s%s", i ? " " : "", name);
        memcpy(previous, name, sizeof name);
    }
}

static bool is_smooth(const drmModeModeInfo *mode) {
    return !is_interlaced(mode) && mode_refresh_hz(mode) >= SMOOTH_HZ;
}

static bool is_within(const drmModeModeInfo *mode, struct mode_limits limits) {
    return mode->hdisplay <= limits.width_px && mode->vdisplay <= limits.height_px &&
           mode_pixels(mode) <= limits.pixels && mode_pixels(mode) > 0;
}

static const drmModeModeInfo *with_type(const struct kms_connector *connector, uint32_t type) {
    for (int i = 0; i < connector->mode_count; i++)
        if (connector->modes[i].type & type)
            return &connector->modes[i];
    return NULL;
}

/* Scores are compared from the left, and higher is better. */
struct score {
    double of[5];
};

static bool beats(const struct score *a, const struct score *b) {
    for (int i = 0; i < COUNT_OF(a->of); i++)
        if (a->of[i] != b->of[i])
            return a->of[i] > b->of[i];
    return false;
}

static const drmModeModeInfo *find_configured(const struct kms_connector *connector,
                                              const struct mode_config *config) {
    const drmModeModeInfo *best = NULL;
    struct score best_score = {{0}};
    for (int i = 0; i < connector->mode_count; i++) {
        const drmModeModeInfo *mode = &connector->modes[i];
        bool any_rate = config->refresh_hz == 0;
        double off_hz = fabs(mode_refresh_hz(mode) - (any_rate ? 60 : config->refresh_hz));
        if (mode->hdisplay != config->width_px || mode->vdisplay != config->height_px ||
            (!any_rate && off_hz > SAME_RATE_HZ))
            continue;
        bool own_rate = any_rate && is_smooth(mode) &&
                        mode->type & (DRM_MODE_TYPE_PREFERRED | DRM_MODE_TYPE_USERDEF);
        struct score score = {{!is_interlaced(mode), own_rate, is_smooth(mode), -off_hz}};
        if (!best || beats(&score, &best_score)) {
            best = mode;
            best_score = score;
        }
    }
    return best;
}

/* Finds the best replacement for the native mode. In order of importance, it has the same aspect
 * ratio (so that the cube stays square), is smooth, is progressive, is as large as the GPU can
 * fill, and is near 60 Hz. */
static const drmModeModeInfo *find_substitute(const struct kms_connector *connector,
                                              const drmModeModeInfo *native,
                                              struct mode_limits limits) {
    int fillable =
        mode_pixels(native) > NATIVE_PIXELS_MAX ? REDUCED_PIXELS_MAX : mode_pixels(native);
    double shape = (double)native->hdisplay / MAX_OF(native->vdisplay, 1);
    const drmModeModeInfo *best = NULL;
    struct score best_score = {{0}};
    for (int i = 0; i < connector->mode_count; i++) {
        const drmModeModeInfo *mode = &connector->modes[i];
        if (!is_within(mode, limits))
            continue;
        int pixels = mode_pixels(mode);
        bool same_shape = fabs((double)mode->hdisplay / mode->vdisplay / shape - 1) < 0.03;
        struct score score = {{same_shape, is_smooth(mode), !is_interlaced(mode),
                               pixels <= fillable ? pixels : -pixels,
                               -fabs(mode_refresh_hz(mode) - 60)}};
        if (!best || beats(&score, &best_score)) {
            best = mode;
            best_score = score;
        }
    }
    return best;
}

struct mode_choice mode_choose(const struct kms_connector *connector,
                               const struct mode_config *config, struct mode_limits limits) {
    if (connector->mode_count == 0)
        return (struct mode_choice){0};
    const drmModeModeInfo *configured =
        config->width_px ? find_configured(connector, config) : NULL;
    if (configured && is_within(configured, limits))
        return (struct mode_choice){configured, "display.mode asks for it", false};

    bool refused = config->width_px && !configured;
    const drmModeModeInfo *forced = with_type(connector, DRM_MODE_TYPE_USERDEF);
    if (forced && is_within(forced, limits))
        return (struct mode_choice){forced, "the kernel command line asks for it", refused};

    const drmModeModeInfo *preferred = with_type(connector, DRM_MODE_TYPE_PREFERRED);
    /* The first mode of the list is merely the largest, which on a 4K TV is 4096x2160. The EDID is
     * a better guide to the native size. */
    const drmModeModeInfo by_edid = {.hdisplay = (uint16_t)connector->native_width_px,
                                     .vdisplay = (uint16_t)connector->native_height_px};
    const drmModeModeInfo *native = preferred               ? preferred
                                    : mode_pixels(&by_edid) ? &by_edid
                                                            : &connector->modes[0];
    if (preferred && is_smooth(native) && mode_pixels(native) <= NATIVE_PIXELS_MAX &&
        is_within(native, limits))
        return (struct mode_choice){native, "the display prefers it", refused};

    const char *why = "smoother than the mode that the display prefers";
    if (native == &connector->modes[0] && !preferred)
        why = "the best that is offered; the display prefers none";
    else if (!preferred || !is_within(native, limits))
        why = "the graphics device cannot show the mode that the display prefers";
    else if (is_smooth(native))
        why = "quicker to fill than the mode that the display prefers";
    return (struct mode_choice){find_substitute(connector, native, limits), why, refused};
}
