/* A full-screen clip and its overlays on the display's planes, and the way back to GL. */
#include <drm_fourcc.h>

#include "rig.h"

#define WIDTH_PX 64
#define HEIGHT_PX 36
#define CAPTION_WIDTH_PX 3
#define CAPTION_HEIGHT_PX 2

static struct plane_stack wanted;
static struct clip_frame frame;
static uint8_t frame_bytes[WIDTH_PX * HEIGHT_PX * 3 / 2];
static uint8_t caption_bytes[4 * CAPTION_WIDTH_PX * CAPTION_HEIGHT_PX];

/* Each frame has other bytes, and no byte equals its neighbours. */
static bool next_frame(struct plane_stack *stack) {
    frame.serial++;
    for (size_t i = 0; i < sizeof frame_bytes; i++)
        frame_bytes[i] = (uint8_t)(frame.serial + i % 251);
    *stack = wanted;
    return true;
}

static struct fake_device *prepare(uint32_t yuv_format) {
    rig_prepare();
    struct fake_device *device = fake_pi3();
    device->overlay_count = FAKE_OVERLAYS;
    device->yuv_format = yuv_format;
    fake_plug(device, 0, 1920, 1080, 60);
    frame = (struct clip_frame){0, WIDTH_PX, HEIGHT_PX, .planes = frame_bytes};
    wanted = (struct plane_stack){.frame = &frame, .rect = {0, 0, 1920, 1080}};
    for (size_t i = 0; i < sizeof caption_bytes; i++)
        caption_bytes[i] = (uint8_t)i;
    rig.stack = next_frame;
    return device;
}

static void add_caption(int width_px, int height_px) {
    wanted.pictures[wanted.picture_count] = (struct stacked_picture){
        1000000 + 4 * (uint64_t)wanted.picture_count, caption_bytes, {70, 80, width_px, height_px}};
    wanted.picture_count++;
}

static const struct fake_plane *overlay(const struct fake_device *device, int index) {
    return &device->state.planes[FAKE_FIRST_OVERLAY + index];
}

static const struct fake_fb *buffer_on(const struct fake_device *device, int index) {
    const struct fake_fb *fb = device->fbs;
    assert_int_not_equal(overlay(device, index)->fb, 0);
    while (fb->id != overlay(device, index)->fb)
        fb++;
    return fb;
}

static int count_lit(const struct fake_device *device) {
    int count = 0;
    for (int i = 0; i < FAKE_OVERLAYS; i++)
        count += overlay(device, i)->fb != 0;
    return count;
}

static int count_buffers(const struct fake_device *device, uint32_t format) {
    int count = 0;
    for (int i = 0; i < FAKE_FBS; i++)
        count += device->fbs[i].format == format;
    return count;
}

/* So many planes are lit, frames keep coming, and the GPU draws them only if no plane is lit. */
static void assert_playing(struct fake_device *device, int planes) {
    rig_run_ms(100);
    int paints = rig.paints;
    assert_spinning(device, 0, 1920, 1080);
    assert_int_equal(count_lit(device), planes);
    assert_int_equal(rig.paints == paints, planes > 0);
    assert_int_equal(device->overlays_lost, 0);
}

static void assert_has_last_frame(const struct fake_fb *fb) {
    for (int plane = 0; plane < 3; plane++) {
        const uint8_t *from = frame_bytes + clip_frame_offset(WIDTH_PX, HEIGHT_PX, plane);
        bool is_paired = plane && fb->format == DRM_FORMAT_NV12;
        int own = is_paired ? 1 : plane;
        const uint8_t *to = fb->bytes + fb->offsets[own] + (is_paired && plane == 2);
        for (size_t y = 0; y < (size_t)HEIGHT_PX >> !!plane; y++)
            for (size_t x = 0; x < (size_t)WIDTH_PX >> !!plane; x++)
                assert_int_equal(to[y * fb->pitches[own] + (x << is_paired)], *from++);
    }
}

TEST(a_clip_reaches_its_plane_byte_for_byte_with_its_colour_coding) {
    for (int is_nv12 = 0; is_nv12 < 2; is_nv12++) {
        struct fake_device *device = prepare(is_nv12 ? DRM_FORMAT_NV12 : DRM_FORMAT_YUV420);
        frame.is_bt709 = is_nv12;
        frame.is_full_range = !is_nv12;
        rig_start();
        assert_playing(device, 1);
        assert_has_last_frame(buffer_on(device, 0));
        assert_int_equal(overlay(device, 0)->color_encoding, is_nv12);
        assert_int_equal(overlay(device, 0)->color_range, !is_nv12);
        assert_int_equal(overlay(device, 0)->crtc_w, 1920);
        rig_stop();
        assert_int_equal(count_lit(device) + device->overlays_lost, 0);
    }
}

TEST(two_buffers_serve_a_clip_and_the_one_on_screen_is_never_written) {
    struct fake_device *device = prepare(DRM_FORMAT_YUV420);
    rig_start();
    const struct fake_fb *queued = buffer_on(device, 0), *shown = NULL;
    uint8_t queued_byte = queued->bytes[0], shown_byte = 0;
    for (int ms = 0; ms < 2000; ms++) {
        rig_run_ms(1);
        if (buffer_on(device, 0)->bytes[0] != queued_byte) {
            shown = queued;
            shown_byte = queued_byte;
            queued = buffer_on(device, 0);
            queued_byte = queued->bytes[0];
        }
        assert_true(!shown || shown->bytes[0] == shown_byte);
        assert_int_equal(count_buffers(device, DRM_FORMAT_YUV420), 2);
    }
    assert_non_null(shown);
    rig.stack = NULL;
    assert_playing(device, 0);
    assert_int_equal(count_buffers(device, DRM_FORMAT_YUV420), 0);
    rig_stop();
}

TEST(a_caption_has_a_plane_in_front_of_the_clip_and_turns_with_the_screen) {
    /* Which of the caption's pixels is at the top left of its buffer, and which right of that. */
    static const struct {
        const char *setting;
        int width_px, first, second;
    } cases[] = {{"display.rotate=0", 3, 0, 1},
                 {"display.rotate=90", 2, 3, 0},
                 {"display.rotate=180", 3, 5, 4},
                 {"display.rotate=270", 2, 2, 5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct fake_device *device = prepare(DRM_FORMAT_YUV420);
        rig_set(cases[i].setting);
        add_caption(cases[i].width_px, 5 - cases[i].width_px);
        rig_start();
        assert_playing(device, 2);
        for (size_t x = 0; x < 2; x++) {
            const uint8_t *rgba =
                caption_bytes + (size_t)4 * (x ? cases[i].second : cases[i].first);
            const uint8_t bgra[] = {rgba[2], rgba[1], rgba[0], rgba[3]};
            assert_memory_equal(buffer_on(device, 1)->bytes + 4 * x, bgra, sizeof bgra);
        }
        assert_int_equal(overlay(device, 1)->crtc_x, 70);
        assert_int_equal(overlay(device, 1)->crtc_y, 80);
        wanted.picture_count = 0;
        assert_playing(device, 1);
        rig_stop();
    }
}

TEST(what_lies_behind_a_clip_is_drawn_once_and_again_when_it_changes) {
    struct fake_device *device = prepare(DRM_FORMAT_YUV420);
    wanted.rect = (struct screen_rect){240, 0, 1440, 1080};
    rig_start();
    for (wanted.underlay_key = 1; wanted.underlay_key < 3; wanted.underlay_key++) {
        int paints = rig.paints;
        assert_playing(device, 1);
        assert_int_equal(rig.paints, paints + 1);
        assert_true(rig.viewport.is_underlay);
    }
    rig_stop();
}

TEST(gl_draws_a_clip_whenever_the_display_will_not_take_it) {
    for (int refusal = 0; refusal < 7; refusal++) {
        struct fake_device *device = prepare(refusal == 0 ? 0 : DRM_FORMAT_YUV420);
        add_caption(CAPTION_WIDTH_PX, CAPTION_HEIGHT_PX);
        device->overlay_count = refusal == 1 ? 1 : FAKE_OVERLAYS;
        device->can_scale = refusal != 2;
        device->max_lit_overlays = refusal == 3;
        device->refuses_overlay_flips = refusal == 4;
        device->refuses_dumb_buffers = refusal == 5;
        device->is_atomic = refusal != 6;
        rig_start();
        assert_playing(device, 0);
        assert_false(rig.viewport.is_underlay);
        assert_int_equal(count_buffers(device, DRM_FORMAT_YUV420), 0);
        assert_int_equal(device->scanout[fake_crtc_of(device, 0)].modesets, 1);
        rig_stop();
    }
}

TEST(a_caption_that_overloads_the_display_costs_no_refresh_and_the_planes_come_back) {
    struct fake_device *device = prepare(DRM_FORMAT_YUV420);
    device->max_lit_overlays = 1;
    rig_start();
    struct fake_scanout *scanout = &device->scanout[fake_crtc_of(device, 0)];
    scanout->longest_gap_ns = 0;
    add_caption(CAPTION_WIDTH_PX, CAPTION_HEIGHT_PX);
    assert_playing(device, 0);
    wanted.picture_count = 0;
    assert_playing(device, 1);
    assert_in_range(scanout->longest_gap_ns, 16 * NS_PER_MS, 17 * NS_PER_MS);
    rig_stop();
}

TEST(a_clip_returns_to_its_plane_after_each_fault) {
    struct fake_device *device = prepare(DRM_FORMAT_YUV420);
    add_caption(CAPTION_WIDTH_PX, CAPTION_HEIGHT_PX);
    rig_start();
    for (int fault = 0; fault < 5; fault++) {
        device->lost_events = fault == 0;
        device->busy_commits = fault == 1 ? 3 : 0;
        device->is_wedged = fault == 2;
        fake_gpu.is_lost = fault == 3;
        if (fault == 4) {
            fake_unplug(device, 0);
            rig_hotplug();
            fake_plug(device, 0, 1920, 1080, 60);
        }
        rig_hotplug();
        rig_run_ms(3000);
        assert_playing(device, 2);
        assert_has_last_frame(buffer_on(device, 0));
    }
    rig_stop();
}

TEST(a_second_display_ends_the_use_of_planes) {
    prepare(DRM_FORMAT_YUV420);
    struct fake_device *device = fake_vc4(0);
    device->overlay_count = FAKE_OVERLAYS;
    device->yuv_format = DRM_FORMAT_YUV420;
    fake_plug(device, 0, 1920, 1080, 60);
    rig_start();
    assert_playing(device, 1);
    fake_plug(device, 1, 1920, 1080, 60);
    rig_hotplug();
    assert_playing(device, 0);
    fake_unplug(device, 1);
    rig_hotplug();
    assert_playing(device, 1);
    rig_stop();
}
