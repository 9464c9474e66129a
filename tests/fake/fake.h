/* A kernel, libdrm, GPU and clock that keep state and refuse what the real ones refuse. They are
 * linked in place of the real ones. */
#pragma once

#include <xf86drmMode.h>

#include "base/screen.h"
#include "base/util.h"

#define FAKE_DEVICES 4
#define FAKE_PIPES 6 /* connectors, and CRTCs, on a graphics device */
#define FAKE_MODES 64
#define FAKE_FBS 64
#define FAKE_OVERLAYS 4
#define FAKE_FIRST_OVERLAY (2 * FAKE_PIPES)
#define FAKE_PLANES (FAKE_FIRST_OVERLAY + FAKE_OVERLAYS)

struct fake_connector {
    uint32_t type, type_id, possible_crtcs;
    drmModeConnection connection;
    drmModeModeInfo modes[FAKE_MODES];
    int mode_count;
    bool has_edid, link_is_bad;
    int native_width, native_height; /* in the EDID, whether or not the device can drive that */
    int panel_orientation;
};

struct fake_plane {
    uint64_t fb, crtc, src_w, src_h, crtc_w, crtc_h, rotation;
    uint64_t crtc_x, crtc_y, color_encoding, color_range;
};

/* What a commit changes. Each CRTC has a primary plane and, FAKE_PIPES later, a cursor plane. Any
 * CRTC can use the overlay planes, which come last. */
struct fake_state {
    uint32_t connector_crtc[FAKE_PIPES];
    bool active[FAKE_PIPES], has_mode[FAKE_PIPES];
    drmModeModeInfo mode[FAKE_PIPES];
    struct fake_plane planes[FAKE_PLANES];
};

struct fake_fb {
    uint32_t id, handle, width, height, format;
    uint64_t modifier;
    int owner; /* a descriptor; 0 for the console's framebuffer or a closed framebuffer */
    const uint8_t *bytes; /* of a dumb buffer, while it is mapped */
    uint32_t pitches[3], offsets[3];
};

struct fake_scanout {
    uint32_t handle; /* of the buffer that is being read out; 0 for none or the console */
    bool is_pending, drops_event;
    uint32_t pending_handle;
    int64_t due_ns;
    void *user_data;
    int modesets; /* that blanked the picture */
    int flips;
    int64_t phase_ns; /* of its vblanks */
    /* The last flip, and the longest time between two flips. Zero both to measure afresh. */
    int64_t last_flip_ns, longest_gap_ns;
};

struct fake_device {
    /* The hardware. */
    const char *driver; /* NULL for an empty slot */
    int crtc_count, connector_count;
    struct fake_connector connectors[FAKE_PIPES];
    bool is_atomic, takes_modifiers, is_unpaced, has_no_planes, can_rotate, can_scale;
    bool serialises_commits; /* each waits for the one before it, on any CRTC, as on vc4 */
    bool can_close_fbs;      /* and leave them on screen, as from Linux 6.8 on */
    uint32_t only_format;    /* 0 for the usual ones */
    int max_side_px;
    int overlay_count;
    uint32_t yuv_format; /* which the overlay planes take besides ARGB8888 */

    /* Faults. */
    int open_errno;
    bool has_other_master, refuses_modifiers, refuses_imports;
    int busy_commits, lost_events;
    bool is_wedged; /* every flip is refused as busy, until a CRTC is switched off */
    int max_scanout_pixels, max_bandwidth_pixels;
    int max_lit_overlays;       /* 0 for any number */
    bool refuses_overlay_flips; /* although it has accepted their test commit */
    bool refuses_dumb_buffers;

    /* The kernel. */
    int generation, master, open_count;
    int probes, commits;
    int64_t last_commit_done_ns;
    struct fake_state state;
    struct fake_fb fbs[FAKE_FBS];
    struct fake_scanout scanout[FAKE_PIPES];
    int blob_count, own_handles;
    const uint8_t *last_mapping;
    int overlays_lost; /* switched off because their framebuffers were removed */
};

/* /dev/cec0, with a TV on its wire. */
struct fake_cec {
    bool is_present, has_hotplug, has_claimed;
    int device, connector;
    int open_errno, open_count;
    int unanswered;      /* so many messages go by before the TV acknowledges one */
    uint8_t heard[8][4]; /* the first bytes of each message */
    int heard_count;
};

struct fake_gpu {
    bool is_foreign, fails_to_start, is_lost;
    int max_pixels;                   /* of a buffer; 0 for any */
    const char *renderer;             /* NULL for any */
    bool has_no_node, node_is_locked; /* so that it falls back on software */
    bool fixes_samples, has_two_buffers, frees_spare_buffers;
    int64_t frame_ns; /* GPU time for a 1920x1080 frame, after the CPU has finished */
    int alive, surfaces, starts;
    bool is_multisampled; /* the last frame */
    int64_t busy_until_ns;
};

extern struct fake_device fake_devices[FAKE_DEVICES];
extern struct fake_cec fake_cec;
extern struct fake_gpu fake_gpu;
extern int64_t fake_now_ns;

void fake_reset(void);

/* boards.c: each returns the graphics device that has the first HDMI port. */
struct fake_device *fake_pi3(void);
struct fake_device *fake_pi4(void);
struct fake_device *fake_pi5(void); /* fake_devices[0] is for its DSI panel, which is unplugged */
struct fake_device *fake_legacy_board(void);
struct fake_device *fake_simpledrm(int slot);
struct fake_device *fake_vc4(int slot);
drmModeModeInfo fake_mode(int width, int height, double hz, uint32_t type);
void fake_plug(struct fake_device *device, int connector, int width, int height, double hz);
void fake_unplug(struct fake_device *device, int connector);

/* gpu.c: when the frame in a buffer is finished, or 0 if no live buffer has this handle. */
int64_t fake_gpu_ready_ns(uint32_t handle);

/* kernel.c */
void fake_show_console(struct fake_device *device, int connector, int crtc);
void fake_remove_device(struct fake_device *device);
int64_t fake_next_event_ns(void);
/* The index of the connector's CRTC, or -1 if the connector is dark. */
int fake_crtc_of(const struct fake_device *device, int connector);
const struct fake_fb *fake_fb_on(const struct fake_device *device, int connector); /* or NULL */
int fake_count_fbs(const struct fake_device *device); /* not the console's */
bool fake_handle_is_read(uint32_t handle);
/* The descriptor has passed to another process, which may not set or drop master on it. */
void fake_hand_over(int fd);
