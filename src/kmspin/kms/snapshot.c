#include "kms/snapshot.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

static const char *const property_names[PROPERTY_COUNT] = {
    [PROPERTY_CRTC_ID] = "CRTC_ID",
    [PROPERTY_LINK_STATUS] = "link-status",
    [PROPERTY_EDID] = "EDID",
    [PROPERTY_PANEL_ORIENTATION] = "panel orientation",
    [PROPERTY_MODE_ID] = "MODE_ID",
    [PROPERTY_ACTIVE] = "ACTIVE",
    [PROPERTY_TYPE] = "type",
    [PROPERTY_IN_FORMATS] = "IN_FORMATS",
    [PROPERTY_FB_ID] = "FB_ID",
    [PROPERTY_ROTATION] = "rotation",
    [PROPERTY_SRC_X] = "SRC_X",
    [PROPERTY_SRC_Y] = "SRC_Y",
    [PROPERTY_SRC_W] = "SRC_W",
    [PROPERTY_SRC_H] = "SRC_H",
    [PROPERTY_CRTC_X] = "CRTC_X",
    [PROPERTY_CRTC_Y] = "CRTC_Y",
    [PROPERTY_CRTC_W] = "CRTC_W",
    [PROPERTY_CRTC_H] = "CRTC_H",
    [PROPERTY_ZPOS] = "zpos",
    [PROPERTY_COLOR_ENCODING] = "COLOR_ENCODING",
    [PROPERTY_COLOR_RANGE] = "COLOR_RANGE",
};

static void read_properties(int fd, uint32_t id, uint32_t type, struct kms_object *object,
                            uint64_t values[PROPERTY_COUNT]) {
    object->id = id;
    memset(values, 0, PROPERTY_COUNT * sizeof *values);
    drmModeObjectProperties *list = drmModeObjectGetProperties(fd, id, type);
    for (uint32_t i = 0; list && i < list->count_props; i++) {
        drmModePropertyRes *property = drmModeGetProperty(fd, list->props[i]);
        for (int known = 0; property && known < PROPERTY_COUNT; known++) {
            if (strcmp(property->name, property_names[known]) == 0) {
                object->properties[known] = list->props[i];
                values[known] = list->prop_values[i];
            }
        }
        drmModeFreeProperty(property);
    }
    drmModeFreeObjectProperties(list);
}

/* The kernel's names, as in sysfs and video=. libdrm has them only from 2.4.112. */
static const char *connector_type_name(uint32_t type) {
    static const char *const names[] = {
        "Unknown", "VGA",       "DVI-I", "DVI-D", "DVI-A",     "Composite", "SVIDEO",
        "LVDS",    "Component", "DIN",   "DP",    "HDMI-A",    "HDMI-B",    "TV",
        "eDP",     "Virtual",   "DSI",   "DPI",   "Writeback", "SPI",       "USB"};
    return names[type < COUNT_OF(names) ? type : 0];
}

static void read_native_size(int fd, uint32_t edid_id, struct kms_connector *out) {
    enum {
        FIRST_TIMING = 54,
        TIMING_BYTES = 18
    };
    drmModePropertyBlobRes *blob = edid_id ? drmModeGetPropertyBlob(fd, edid_id) : NULL;
    const uint8_t *timing = blob && blob->length >= FIRST_TIMING + TIMING_BYTES
                                ? (const uint8_t *)blob->data + FIRST_TIMING
                                : NULL;
    /* A descriptor with no pixel clock is not a timing, but a name or the like. */
    if (timing && (timing[0] || timing[1])) {
        int fields = timing[17] & 0x80 ? 2 : 1;
        out->native_width_px = timing[2] | timing[4] >> 4 << 8;
        out->native_height_px = (timing[5] | timing[7] >> 4 << 8) * fields;
    }
    drmModeFreePropertyBlob(blob);
}

static bool read_connector(int fd, uint32_t id, struct kms_connector *out) {
    drmModeConnector *connector = drmModeGetConnector(fd, id);
    if (!connector)
        return false; /* a dock's connector can vanish between two calls */
    uint64_t values[PROPERTY_COUNT];
    read_properties(fd, id, DRM_MODE_OBJECT_CONNECTOR, &out->object, values);
    text_format(out->name, sizeof out->name, "%s-%u",
                connector_type_name(connector->connector_type), connector->connector_type_id);
    out->connection = connector->connection;
    out->has_edid = values[PROPERTY_EDID] != 0;
    read_native_size(fd, (uint32_t)values[PROPERTY_EDID], out);
    out->link_is_bad = values[PROPERTY_LINK_STATUS] == DRM_MODE_LINK_STATUS_BAD;
    /* Normal, Upside Down, Left Side Up, Right Side Up */
    static const int turns[] = {0, 2, 3, 1};
    uint64_t orientation = values[PROPERTY_PANEL_ORIENTATION];
    out->panel_quarter_turns = orientation < COUNT_OF(turns) ? turns[orientation] : 0;

    for (int i = 0; i < connector->count_encoders; i++) {
        drmModeEncoder *encoder = drmModeGetEncoder(fd, connector->encoders[i]);
        if (encoder) {
            out->possible_crtcs |= encoder->possible_crtcs;
            if (encoder->encoder_id == connector->encoder_id)
                out->crtc_id = encoder->crtc_id;
        }
        drmModeFreeEncoder(encoder);
    }
    out->mode_count = connector->count_modes;
    out->modes = alloc_zeroed((size_t)out->mode_count, sizeof *out->modes);
    for (int i = 0; i < out->mode_count; i++)
        out->modes[i] = connector->modes[i];
    drmModeFreeConnector(connector);
    return true;
}

static void read_crtc(int fd, uint32_t id, struct kms_crtc *out) {
    uint64_t values[PROPERTY_COUNT];
    read_properties(fd, id, DRM_MODE_OBJECT_CRTC, &out->object, values);
    drmModeCrtc *crtc = drmModeGetCrtc(fd, id);
    if (crtc)
        *out = (struct kms_crtc){out->object,     crtc->mode_valid, crtc->mode,
                                 crtc->buffer_id, crtc->x,          crtc->y};
    drmModeFreeCrtc(crtc);
}

static void add_layout(struct kms_plane *plane, uint32_t format, uint64_t modifier) {
    plane->layouts =
        alloc_resized(plane->layouts, (size_t)plane->layout_count + 1, sizeof *plane->layouts);
    plane->layouts[plane->layout_count++] = (struct kms_layout){format, modifier};
}

static void read_modifiers(int fd, uint32_t blob_id, struct kms_plane *plane) {
    drmModePropertyBlobRes *blob = blob_id ? drmModeGetPropertyBlob(fd, blob_id) : NULL;
    if (!blob)
        return;
    const struct drm_format_modifier_blob *head = blob->data;
    const uint32_t *formats = (const void *)((const char *)head + head->formats_offset);
    const struct drm_format_modifier *modifiers =
        (const void *)((const char *)head + head->modifiers_offset);
    for (uint32_t m = 0; m < head->count_modifiers; m++)
        for (uint32_t bit = 0; bit < 64 && modifiers[m].offset + bit < head->count_formats; bit++)
            if (modifiers[m].formats >> bit & 1)
                add_layout(plane, formats[modifiers[m].offset + bit], modifiers[m].modifier);
    drmModeFreePropertyBlob(blob);
}

static void read_planes(int fd, struct kms_snapshot *found) {
    drmModePlaneRes *list = drmModeGetPlaneResources(fd);
    found->planes = alloc_zeroed(list ? list->count_planes : 0, sizeof *found->planes);
    for (uint32_t i = 0; list && i < list->count_planes; i++) {
        drmModePlane *plane = drmModeGetPlane(fd, list->planes[i]);
        if (!plane)
            continue;
        struct kms_plane *out = &found->planes[found->plane_count++];
        uint64_t values[PROPERTY_COUNT];
        read_properties(fd, plane->plane_id, DRM_MODE_OBJECT_PLANE, &out->object, values);
        out->is_primary = values[PROPERTY_TYPE] == DRM_PLANE_TYPE_PRIMARY;
        out->is_overlay = values[PROPERTY_TYPE] == DRM_PLANE_TYPE_OVERLAY;
        out->zpos = values[PROPERTY_ZPOS];
        out->possible_crtcs = plane->possible_crtcs;
        out->crtc_id = plane->crtc_id;
        for (uint32_t f = 0; f < plane->count_formats; f++)
            add_layout(out, plane->formats[f], DRM_FORMAT_MOD_INVALID);
        if (out->is_primary && found->takes_modifiers)
            read_modifiers(fd, (uint32_t)values[PROPERTY_IN_FORMATS], out);
        drmModeFreePlane(plane);
    }
    drmModeFreePlaneResources(list);
}

bool kms_probe(int fd, bool atomic, struct kms_snapshot *found, struct error *err) {
    *found = (struct kms_snapshot){.is_atomic = atomic};
    drmModeRes *resources = drmModeGetResources(fd);
    if (!resources && errno == ENODEV)
        return error_system(err, ENODEV, "the graphics device has gone");
    if (!resources || resources->count_crtcs == 0) {
        drmModeFreeResources(resources);
        error_set(err, "this device cannot drive a display");
        err->code = EOPNOTSUPP;
        return false;
    }

    drmVersion *version = drmGetVersion(fd);
    text_format(found->driver, sizeof found->driver, "%s", version ? version->name : "unknown");
    drmFreeVersion(version);
    uint64_t modifiers = 0;
    found->takes_modifiers = drmGetCap(fd, DRM_CAP_ADDFB2_MODIFIERS, &modifiers) == 0 && modifiers;
    found->max_width_px = (int)MIN_OF(resources->max_width, INT_MAX);
    found->max_height_px = (int)MIN_OF(resources->max_height, INT_MAX);

    found->connectors =
        alloc_zeroed((size_t)resources->count_connectors, sizeof *found->connectors);
    for (int i = 0; i < resources->count_connectors; i++)
        found->connector_count += read_connector(fd, resources->connectors[i],
                                                 &found->connectors[found->connector_count]);
    found->crtc_count = MIN_OF(resources->count_crtcs, 32); /* the width of possible_crtcs */
    found->crtcs = alloc_zeroed((size_t)found->crtc_count, sizeof *found->crtcs);
    for (int i = 0; i < found->crtc_count; i++)
        read_crtc(fd, resources->crtcs[i], &found->crtcs[i]);
    read_planes(fd, found);
    drmModeFreeResources(resources);
    return true;
}

void kms_snapshot_clear(struct kms_snapshot *snapshot) {
    for (int i = 0; i < snapshot->connector_count; i++)
        free(snapshot->connectors[i].modes);
    for (int i = 0; i < snapshot->plane_count; i++)
        free(snapshot->planes[i].layouts);
    free(snapshot->connectors);
    free(snapshot->crtcs);
    free(snapshot->planes);
    *snapshot = (struct kms_snapshot){0};
}

/* Connectors, CRTCs and planes all start with their struct kms_object. */
static const void *find(const void *objects, int count, size_t size, uint32_t id) {
    for (int i = 0; i < count; i++) {
        const struct kms_object *object = (const void *)((const char *)objects + (size_t)i * size);
        if (object->id == id)
            return object;
    }
    return NULL;
}

const struct kms_connector *kms_find_connector(const struct kms_snapshot *snapshot, uint32_t id) {
    return find(snapshot->connectors, snapshot->connector_count, sizeof(struct kms_connector), id);
}

const struct kms_crtc *kms_find_crtc(const struct kms_snapshot *snapshot, uint32_t id) {
    return find(snapshot->crtcs, snapshot->crtc_count, sizeof(struct kms_crtc), id);
}

const struct kms_plane *kms_find_plane(const struct kms_snapshot *snapshot, uint32_t id) {
    return find(snapshot->planes, snapshot->plane_count, sizeof(struct kms_plane), id);
}
