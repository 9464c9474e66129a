/* A graphics device's state as plain data. The planner, the reports and the commits all read this.
 */
#pragma once

#include <xf86drmMode.h>

#include "base/error.h"
#include "base/screen.h"

/* The properties that we use. Where an object lacks a property, its id is 0. */
enum kms_property {
    PROPERTY_CRTC_ID,
    PROPERTY_LINK_STATUS,
    PROPERTY_EDID,
    PROPERTY_PANEL_ORIENTATION,
    PROPERTY_MODE_ID,
    PROPERTY_ACTIVE,
    PROPERTY_TYPE,
    PROPERTY_IN_FORMATS,
    PROPERTY_FB_ID,
    PROPERTY_SRC_X,
    PROPERTY_SRC_Y,
    PROPERTY_SRC_W,
    PROPERTY_SRC_H,
    PROPERTY_CRTC_X,
    PROPERTY_CRTC_Y,
    PROPERTY_CRTC_W,
    PROPERTY_CRTC_H,
    PROPERTY_ROTATION,
    PROPERTY_ZPOS,
    PROPERTY_COLOR_ENCODING,
    PROPERTY_COLOR_RANGE,
    PROPERTY_COUNT,
};

struct kms_object {
    uint32_t id;
    uint32_t properties[PROPERTY_COUNT];
};

struct kms_connector {
    struct kms_object object;
    char name[CONNECTOR_NAME_SIZE];
    drmModeConnection connection;
    bool has_edid, link_is_bad;
    /* The size in the EDID's first timing, or 0. The list of modes may lack this size, because the
     * kernel drops any mode that the graphics device cannot drive. */
    int native_width_px, native_height_px;
    int panel_quarter_turns; /* the clockwise rotation that makes the picture upright */
    uint32_t possible_crtcs; /* one bit for each index in the snapshot's crtcs */
    uint32_t crtc_id;        /* the CRTC that drives it now, or 0 */
    drmModeModeInfo *modes;
    int mode_count;
};

struct kms_crtc {
    struct kms_object object;
    bool has_mode;
    drmModeModeInfo mode;
    uint32_t fb_id, x, y;
};

struct kms_layout {
    uint32_t format;
    uint64_t modifier; /* DRM_FORMAT_MOD_INVALID for the implicit layout */
};

struct kms_plane {
    struct kms_object object;
    bool is_primary, is_overlay;
    uint64_t zpos; /* among equals, the plane with the higher id is in front */
    uint32_t possible_crtcs, crtc_id;
    struct kms_layout *layouts;
    int layout_count;
};

struct kms_snapshot {
    char driver[32];
    bool is_atomic, takes_modifiers;
    int max_width_px, max_height_px;
    struct kms_connector *connectors;
    struct kms_crtc *crtcs;
    struct kms_plane *planes;
    int connector_count, crtc_count, plane_count;
};

/* Reads the state of a device. For the DRM master the kernel also queries the displays again, which
 * can take tens of milliseconds; other callers get what the kernel last saw. Fails with EOPNOTSUPP
 * if the device cannot drive a display, and with ENODEV if the device has gone. */
bool kms_probe(int fd, bool atomic, struct kms_snapshot *found, struct error *err);
void kms_snapshot_clear(struct kms_snapshot *snapshot);

/* NULL if there is no such object. */
const struct kms_connector *kms_find_connector(const struct kms_snapshot *snapshot, uint32_t id);
const struct kms_crtc *kms_find_crtc(const struct kms_snapshot *snapshot, uint32_t id);
const struct kms_plane *kms_find_plane(const struct kms_snapshot *snapshot, uint32_t id);
