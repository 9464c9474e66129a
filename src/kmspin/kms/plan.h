/* Decides from a snapshot and the settings which displays to light, and how. Pure. */
#pragma once

#include "base/error.h"
#include "kms/mode.h"

#define KMS_ROUTES_MAX 8
#define KMS_FORMATS_MAX 6
#define KMS_MODIFIERS_MAX 64

struct kms_route {
    uint32_t connector_id, crtc_id;
    uint32_t plane_id; /* 0 on a legacy driver that lists no planes */
    char name[CONNECTOR_NAME_SIZE];
    drmModeModeInfo mode;
    const char *why; /* why this mode was chosen */
    bool lacks_configured_mode, has_edid;
    int quarter_turns;
    struct output_config config;

    /* Limits that were learnt from failures on this display. The next plan inherits them. */
    int pixel_limit; /* 0 for none */
    bool avoid_modifiers;
};

struct kms_plan {
    struct kms_route routes[KMS_ROUTES_MAX];
    int count;
};

/* Displays in the previous plan, which may be NULL, keep their CRTC where possible, so that
 * plugging or unplugging one display does not disturb the others. */
void kms_plan_make(const struct kms_snapshot *found, const struct display_config *config,
                   const struct kms_plan *previous, struct kms_plan *plan);

/* Fails if the settings name a graphics device, a connector or a mode that the plan lacks. */
bool kms_plan_is_as_asked(const struct kms_plan *plan, const struct display_config *config,
                          struct error *err);

/* NULL if the connector is not in the plan. */
struct kms_route *kms_plan_route(const struct kms_plan *plan, uint32_t connector_id);

/* Why a connector is left out of the plan. */
const char *kms_plan_why_unused(const struct kms_connector *connector,
                                const struct display_config *config);

/* How good a choice the graphics device is. Higher is better. */
enum kms_rank {
    RANK_FIRMWARE_DARK,
    RANK_DARK,
    RANK_FIRMWARE,
    RANK_PERHAPS_CONNECTED,
    RANK_CONNECTED,
};
enum kms_rank kms_rank_device(const struct kms_snapshot *found,
                              const struct display_config *config);

/* The pixel formats that every primary plane takes, best first. */
int kms_common_formats(const struct kms_snapshot *found, uint32_t formats[KMS_FORMATS_MAX]);

/* The explicit modifiers that a route's plane takes in a format. */
int kms_route_modifiers(const struct kms_snapshot *found, const struct kms_route *route,
                        uint32_t format, uint64_t modifiers[KMS_MODIFIERS_MAX]);

/* Why the route has its mode. */
void kms_route_why(const struct kms_route *route, char *out, size_t size);

/* Names the route's connector and mode, as in "HDMI-A-1 1920x1080@60". */
void kms_route_title(const struct kms_route *route, char *out, size_t size);
