/* Graphics devices laid out as the real drivers lay them out. */
#include <math.h>

#include "fake.h"

drmModeModeInfo fake_mode(int width, int height, double hz, uint32_t type) {
    drmModeModeInfo mode = {.hdisplay = (uint16_t)width,
                            .htotal = (uint16_t)(width + 280),
                            .vdisplay = (uint16_t)height,
                            .vtotal = (uint16_t)(height + 45),
                            .vrefresh = (uint32_t)lround(hz),
                            .type = type};
    mode.clock = (uint32_t)lround(hz * mode.htotal * mode.vtotal / 1000);
    return mode;
}

void fake_plug(struct fake_device *device, int connector, int width, int height, double hz) {
    struct fake_connector *port = &device->connectors[connector];
    port->connection = DRM_MODE_CONNECTED;
    port->has_edid = true;
    port->native_width = width;
    port->native_height = height;
    port->mode_count = 0;
    port->modes[port->mode_count++] = fake_mode(width, height, hz, DRM_MODE_TYPE_PREFERRED);
    if (width > 1280)
        port->modes[port->mode_count++] = fake_mode(1280, 720, 60, 0);
    port->modes[port->mode_count++] = fake_mode(640, 480, 60, 0);
}

void fake_unplug(struct fake_device *device, int connector) {
    struct fake_connector *port = &device->connectors[connector];
    port->connection = DRM_MODE_DISCONNECTED;
    port->has_edid = port->link_is_bad = false;
    port->mode_count = 0;
}

static struct fake_device *add_device(int slot, const char *driver, int crtc_count) {
    struct fake_device *device = &fake_devices[slot];
    *device = (struct fake_device){.driver = driver,
                                   .crtc_count = crtc_count,
                                   .is_atomic = true,
                                   .max_side_px = 7680,
                                   .generation = device->generation};
    return device;
}

static void add_port(struct fake_device *device, uint32_t type, uint32_t id,
                     uint32_t possible_crtcs) {
    device->connectors[device->connector_count++] =
        (struct fake_connector){.type = type,
                                .type_id = id,
                                .possible_crtcs = possible_crtcs,
                                .connection = DRM_MODE_DISCONNECTED};
}

/* Three pixel valves and a writeback engine; HDMI and composite share the last. */
struct fake_device *fake_pi3(void) {
    struct fake_device *device = add_device(0, "vc4", 4);
    device->takes_modifiers = device->can_rotate = device->can_scale = device->serialises_commits =
        true;
    device->max_side_px = 2048;
    add_port(device, DRM_MODE_CONNECTOR_HDMIA, 1, 1 << 3);
    add_port(device, DRM_MODE_CONNECTOR_Composite, 1, 1 << 3);
    device->connectors[1].connection = DRM_MODE_UNKNOWNCONNECTION;
    device->connectors[1].modes[0] = fake_mode(720, 480, 59.94, 0);
    device->connectors[1].mode_count = 1;
    return device;
}

struct fake_device *fake_vc4(int slot) {
    struct fake_device *device = add_device(slot, "vc4", 6);
    device->takes_modifiers = device->can_rotate = device->can_scale = device->serialises_commits =
        true;
    add_port(device, DRM_MODE_CONNECTOR_HDMIA, 1, 1 << 3);
    add_port(device, DRM_MODE_CONNECTOR_HDMIA, 2, 1 << 5);
    return device;
}

struct fake_device *fake_pi4(void) {
    add_device(0, "v3d", 0);
    return fake_vc4(1);
}

struct fake_device *fake_pi5(void) {
    add_port(add_device(0, "drm-rp1-dsi", 1), DRM_MODE_CONNECTOR_DSI, 1, 1);
    add_device(1, "v3d", 0);
    return fake_vc4(2);
}

struct fake_device *fake_legacy_board(void) {
    struct fake_device *device = add_device(0, "radeon", 2);
    device->is_atomic = false;
    add_port(device, DRM_MODE_CONNECTOR_HDMIA, 1, 3);
    add_port(device, DRM_MODE_CONNECTOR_VGA, 1, 1);
    return device;
}

struct fake_device *fake_simpledrm(int slot) {
    struct fake_device *device = add_device(slot, "simpledrm", 1);
    device->is_unpaced = true;
    add_port(device, DRM_MODE_CONNECTOR_Unknown, 1, 1);
    fake_plug(device, 0, 1024, 768, 60);
    return device;
}
