/* The libdrm calls that only read. Each result is one allocation. */
#include <drm_fourcc.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xf86drm.h>

#include "kernel.h"
#include "properties.h"

static const uint32_t usual_formats[] = {DRM_FORMAT_RGB565, DRM_FORMAT_ARGB8888,
                                         DRM_FORMAT_XRGB8888};

#define FREE_CALL(name, type)                                                                      \
    void name(type ptr) {                                                                          \
        free(ptr);                                                                                 \
    }
FREE_CALL(drmFreeVersion, drmVersionPtr)
FREE_CALL(drmModeFreeResources, drmModeResPtr)
FREE_CALL(drmModeFreeConnector, drmModeConnectorPtr)
FREE_CALL(drmModeFreeEncoder, drmModeEncoderPtr)
FREE_CALL(drmModeFreeCrtc, drmModeCrtcPtr)
FREE_CALL(drmModeFreePlaneResources, drmModePlaneResPtr)
FREE_CALL(drmModeFreePlane, drmModePlanePtr)
FREE_CALL(drmModeFreeObjectProperties, drmModeObjectPropertiesPtr)
FREE_CALL(drmModeFreeProperty, drmModePropertyPtr)
FREE_CALL(drmModeFreePropertyBlob, drmModePropertyBlobPtr)

drmVersionPtr drmGetVersion(int fd) {
    drmVersion *version = alloc_zeroed(1, sizeof *version);
    version->name = (char *)kernel_device(fd)->driver;
    return version;
}

int drmGetCap(int fd, uint64_t capability, uint64_t *value) {
    *value = capability == DRM_CAP_ADDFB2_MODIFIERS && kernel_device(fd)->takes_modifiers;
    return 0;
}

int drmIsMaster(int fd) {
    return kernel_device(fd) && kernel_device(fd)->master == fd;
}

drmModeResPtr drmModeGetResources(int fd) {
    struct fake_device *device = kernel_device(fd);
    if (!device || device->crtc_count == 0) {
        errno = device ? EOPNOTSUPP : ENODEV;
        return NULL;
    }
    device->probes++;
    drmModeRes *out = alloc_zeroed(1, sizeof *out + sizeof(uint32_t[2 * FAKE_PIPES + FAKE_FBS]));
    out->connectors = (uint32_t *)(out + 1);
    out->crtcs = out->connectors + FAKE_PIPES;
    out->fbs = out->crtcs + FAKE_PIPES;
    for (; out->count_connectors < device->connector_count; out->count_connectors++)
        out->connectors[out->count_connectors] = FIRST_CONNECTOR + out->count_connectors;
    for (; out->count_crtcs < device->crtc_count; out->count_crtcs++)
        out->crtcs[out->count_crtcs] = FIRST_CRTC + out->count_crtcs;
    for (int i = 0; i < FAKE_FBS; i++)
        if (device->fbs[i].owner == fd)
            out->fbs[out->count_fbs++] = device->fbs[i].id;
    out->max_width = out->max_height = (uint32_t)device->max_side_px;
    return out;
}

drmModeConnectorPtr drmModeGetConnector(int fd, uint32_t id) {
    struct fake_device *device = kernel_device(fd);
    int index = (int)id - FIRST_CONNECTOR;
    struct fake_connector *connector = &device->connectors[index];
    drmModeConnector *out = alloc_zeroed(1, sizeof *out + sizeof(uint32_t));
    *out = (drmModeConnector){.connector_id = id,
                              .connector_type = connector->type,
                              .connector_type_id = connector->type_id,
                              .connection = connector->connection,
                              .modes = connector->modes,
                              .count_modes = connector->mode_count,
                              .encoders = (uint32_t *)(out + 1),
                              .count_encoders = 1};
    out->encoders[0] = FIRST_ENCODER + index;
    out->encoder_id = device->state.connector_crtc[index] ? out->encoders[0] : 0;
    return out;
}

drmModeEncoderPtr drmModeGetEncoder(int fd, uint32_t id) {
    drmModeEncoder *out = alloc_zeroed(1, sizeof *out);
    out->encoder_id = id;
    out->crtc_id = kernel_device(fd)->state.connector_crtc[id - FIRST_ENCODER];
    out->possible_crtcs = kernel_device(fd)->connectors[id - FIRST_ENCODER].possible_crtcs;
    return out;
}

drmModeCrtcPtr drmModeGetCrtc(int fd, uint32_t id) {
    const struct fake_state *state = &kernel_device(fd)->state;
    drmModeCrtc *out = alloc_zeroed(1, sizeof *out);
    out->mode_valid = state->has_mode[id - FIRST_CRTC];
    out->mode = state->mode[id - FIRST_CRTC];
    out->buffer_id = (uint32_t)state->planes[id - FIRST_CRTC].fb;
    return out;
}

drmModePlaneResPtr drmModeGetPlaneResources(int fd) {
    struct fake_device *device = kernel_device(fd);
    drmModePlaneRes *out = alloc_zeroed(1, sizeof *out + sizeof(uint32_t[FAKE_PLANES]));
    out->planes = (uint32_t *)(out + 1);
    for (int i = 0; kernel_file(fd)->has_planes && !device->has_no_planes && i < device->crtc_count;
         i++) {
        out->planes[out->count_planes++] = FIRST_PLANE + FAKE_PIPES + i;
        out->planes[out->count_planes++] = FIRST_PLANE + i;
    }
    for (int i = 0; i < device->overlay_count; i++)
        out->planes[out->count_planes++] = FIRST_PLANE + FAKE_FIRST_OVERLAY + i;
    return out;
}

drmModePlanePtr drmModeGetPlane(int fd, uint32_t id) {
    struct fake_device *device = kernel_device(fd);
    drmModePlane *out = alloc_zeroed(1, sizeof *out + sizeof(uint32_t[2]));
    out->plane_id = id;
    out->possible_crtcs = 1U << (id - FIRST_PLANE) % FAKE_PIPES;
    out->crtc_id = (uint32_t)device->state.planes[id - FIRST_PLANE].crtc;
    out->formats = device->only_format ? &device->only_format : (uint32_t *)usual_formats;
    out->count_formats = device->only_format ? 1 : COUNT_OF(usual_formats);
    if (id >= FIRST_PLANE + FAKE_FIRST_OVERLAY) {
        out->possible_crtcs = (1U << device->crtc_count) - 1;
        out->formats = (uint32_t *)(out + 1);
        out->formats[0] = DRM_FORMAT_ARGB8888;
        out->formats[1] = device->yuv_format;
        out->count_formats = device->yuv_format ? 2 : 1;
    }
    return out;
}

static void add(drmModeObjectProperties *list, bool present, enum fake_property id,
                uint64_t value) {
    list->props[list->count_props] = id;
    list->prop_values[list->count_props] = value;
    list->count_props += present;
}

drmModeObjectPropertiesPtr drmModeObjectGetProperties(int fd, uint32_t id, uint32_t type) {
    struct fake_device *device = kernel_device(fd);
    bool atomic = kernel_file(fd)->is_atomic;
    struct {
        drmModeObjectProperties list;
        uint64_t values[P_COUNT];
        uint32_t ids[P_COUNT];
    } *all = alloc_zeroed(1, sizeof *all);
    drmModeObjectProperties *out = &all->list;
    *out = (drmModeObjectProperties){.props = all->ids, .prop_values = all->values};
    if (type == DRM_MODE_OBJECT_CONNECTOR) {
        struct fake_connector *connector = &device->connectors[id - FIRST_CONNECTOR];
        add(out, atomic, P_CRTC_ID, 0);
        add(out, true, P_LINK_STATUS, connector->link_is_bad);
        add(out, true, P_EDID, connector->has_edid ? id : 0);
        add(out, connector->panel_orientation, P_ORIENTATION, connector->panel_orientation);
    } else if (type == DRM_MODE_OBJECT_CRTC) {
        add(out, atomic, P_MODE_ID, 0);
        add(out, atomic, P_ACTIVE, 0);
    } else {
        bool primary = id < FIRST_PLANE + FAKE_PIPES;
        bool overlay = id >= FIRST_PLANE + FAKE_FIRST_OVERLAY;
        add(out, true, P_TYPE,
            primary   ? DRM_PLANE_TYPE_PRIMARY
            : overlay ? DRM_PLANE_TYPE_OVERLAY
                      : DRM_PLANE_TYPE_CURSOR);
        add(out, overlay, P_COLOR_ENCODING, 0);
        add(out, overlay, P_COLOR_RANGE, 0);
        add(out, device->takes_modifiers, P_IN_FORMATS, 1);
        add(out, device->can_rotate, P_ROTATION, 0);
        add(out, atomic, P_CRTC_ID, 0);
        for (enum fake_property p = P_FB_ID; p <= P_CRTC_H; p++)
            add(out, atomic, p, 0);
    }
    return out;
}

drmModePropertyPtr drmModeGetProperty(int, uint32_t id) {
    static const char *const names[] = {
        "",           "CRTC_ID", "link-status", "EDID",       "panel orientation",
        "MODE_ID",    "ACTIVE",  "type",        "IN_FORMATS", "FB_ID",
        "SRC_X",      "SRC_Y",   "SRC_W",       "SRC_H",      "CRTC_X",
        "CRTC_Y",     "CRTC_W",  "CRTC_H",      "rotation",   "COLOR_ENCODING",
        "COLOR_RANGE"};
    drmModePropertyRes *out = alloc_zeroed(1, sizeof *out);
    text_format(out->name, sizeof out->name, "%s", names[id]);
    return out;
}

/* Only its first timing is filled in. */
static drmModePropertyBlobPtr edid_of(const struct fake_connector *connector) {
    enum {
        EDID_BYTES = 128,
        FIRST_TIMING = 54
    };
    drmModePropertyBlobRes *out = alloc_zeroed(1, sizeof *out + EDID_BYTES);
    *out = (drmModePropertyBlobRes){.length = EDID_BYTES, .data = out + 1};
    int width = connector->native_width, height = connector->native_height;
    memcpy((uint8_t *)out->data + FIRST_TIMING,
           (uint8_t[]){1, 1, (uint8_t)width, 0, (uint8_t)(width >> 8 << 4), (uint8_t)height, 0,
                       (uint8_t)(height >> 8 << 4)},
           8);
    return out;
}

/* An EDID has its connector's id. IN_FORMATS: linear for every format, tiled for XRGB8888, and one
 * more for RGB565 alone. */
drmModePropertyBlobPtr drmModeGetPropertyBlob(int fd, uint32_t id) {
    if (id >= FIRST_CONNECTOR)
        return edid_of(&kernel_device(fd)->connectors[id - FIRST_CONNECTOR]);
    static struct layout {
        struct drm_format_modifier_blob head;
        uint32_t formats[COUNT_OF(usual_formats)];
        struct drm_format_modifier modifiers[3];
    } data = {
        .head = {1, 0, 3, offsetof(struct layout, formats), 3, offsetof(struct layout, modifiers)},
        .modifiers = {{1, 0, 0, DRM_FORMAT_MOD_BROADCOM_SAND128},
                      {4, 0, 0, DRM_FORMAT_MOD_BROADCOM_VC4_T_TILED},
                      {7, 0, 0, DRM_FORMAT_MOD_LINEAR}}};
    memcpy(data.formats, usual_formats, sizeof usual_formats);
    drmModePropertyBlobRes *out = alloc_zeroed(1, sizeof *out);
    *out = (drmModePropertyBlobRes){.length = sizeof data, .data = &data};
    return out;
}
