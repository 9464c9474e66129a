/* Cards laid out as the real drivers lay them out. */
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

void fake_plug(struct fake_card *card, int connector, int width, int height, double hz) {
    struct fake_connector *port = &card->connectors[connector];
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

void fake_unplug(struct fake_card *card, int connector) {
    struct fake_connector *port = &card->connectors[connector];
    port->connection = DRM_MODE_DISCONNECTED;
    port->has_edid = port->link_is_bad = false;
    port->mode_count = 0;
}

static struct fake_card *add_card(int slot, const char *driver, int crtc_count) {
    struct fake_card *card = &fake_cards[slot];
    *card = (struct fake_card){.driver = driver,
                               .crtc_count = crtc_count,
                               .is_atomic = true,
                               .max_side_px = 7680,
                               .generation = card->generation};
    return card;
}

static void add_port(struct fake_card *card, uint32_t type, uint32_t id, uint32_t possible_crtcs) {
    card->connectors[card->connector_count++] =
        (struct fake_connector){.type = type,
                                .type_id = id,
                                .possible_crtcs = possible_crtcs,
                                .connection = DRM_MODE_DISCONNECTED};
}

/* Three pixel valves and a writeback engine; HDMI and composite share the last. */
struct fake_card *fake_pi3(void) {
    struct fake_card *card = add_card(0, "vc4", 4);
    card->takes_modifiers = card->can_rotate = card->can_scale = card->serialises_commits = true;
    card->max_side_px = 2048;
    add_port(card, DRM_MODE_CONNECTOR_HDMIA, 1, 1 << 3);
    add_port(card, DRM_MODE_CONNECTOR_Composite, 1, 1 << 3);
    card->connectors[1].connection = DRM_MODE_UNKNOWNCONNECTION;
    card->connectors[1].modes[0] = fake_mode(720, 480, 59.94, 0);
    card->connectors[1].mode_count = 1;
    return card;
}

struct fake_card *fake_vc4(int slot) {
    struct fake_card *card = add_card(slot, "vc4", 6);
    card->takes_modifiers = card->can_rotate = card->can_scale = card->serialises_commits = true;
    add_port(card, DRM_MODE_CONNECTOR_HDMIA, 1, 1 << 3);
    add_port(card, DRM_MODE_CONNECTOR_HDMIA, 2, 1 << 5);
    return card;
}

struct fake_card *fake_pi4(void) {
    add_card(0, "v3d", 0);
    return fake_vc4(1);
}

struct fake_card *fake_pi5(void) {
    add_port(add_card(0, "drm-rp1-dsi", 1), DRM_MODE_CONNECTOR_DSI, 1, 1);
    add_card(1, "v3d", 0);
    return fake_vc4(2);
}

struct fake_card *fake_legacy_board(void) {
    struct fake_card *card = add_card(0, "radeon", 2);
    card->is_atomic = false;
    add_port(card, DRM_MODE_CONNECTOR_HDMIA, 1, 3);
    add_port(card, DRM_MODE_CONNECTOR_VGA, 1, 1);
    return card;
}

struct fake_card *fake_simpledrm(int slot) {
    struct fake_card *card = add_card(slot, "simpledrm", 1);
    card->is_unpaced = true;
    add_port(card, DRM_MODE_CONNECTOR_Unknown, 1, 1);
    fake_plug(card, 0, 1024, 768, 60);
    return card;
}
