/* Finding the graphics device, the route and the buffer layout on each kind of board. */
#include <drm_fourcc.h>
#include <errno.h>

#include "rig.h"

static struct fake_device *start_with_tv(struct fake_device *(*board)(void)) {
    rig_prepare();
    struct fake_device *device = board();
    fake_plug(device, 0, 1920, 1080, 60);
    return device;
}

TEST(every_board_lights_its_hdmi_port_with_no_earlier_modeset) {
    struct fake_device *(*boards[])(void) = {fake_pi3, fake_pi4, fake_pi5, fake_legacy_board};
    for (int i = 0; i < COUNT_OF(boards); i++) {
        struct fake_device *device = start_with_tv(boards[i]);
        rig_start();
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(fake_fb_on(device, 0)->format, DRM_FORMAT_XRGB8888);
        assert_int_equal(rig_report().device->found.is_atomic, device->is_atomic);
        assert_int_equal(rig_report().recoveries, 0);
        rig_stop();
    }
}

TEST(pi3_uses_composite_only_while_hdmi_is_unplugged) {
    rig_prepare();
    struct fake_device *device = fake_pi3();
    rig_start();
    assert_spinning(device, 1, 720, 480);
    fake_plug(device, 0, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(device, 0, 1920, 1080);
    assert_int_equal(fake_crtc_of(device, 1), -1);
    rig_stop();
}

TEST(pi3_stays_within_its_largest_framebuffer) {
    struct fake_device *device = start_with_tv(fake_pi3);
    fake_plug(device, 0, 2560, 1440, 60);
    rig_start();
    assert_spinning(device, 0, 1280, 720);
    rig_stop();
}

TEST(pi5_chooses_the_panels_own_device_with_its_one_format) {
    rig_prepare();
    fake_pi5();
    struct fake_device *panel = &fake_devices[0];
    panel->only_format = DRM_FORMAT_RGB565;
    fake_plug(panel, 0, 800, 480, 60);
    rig_start();
    assert_spinning(panel, 0, 800, 480);
    assert_int_equal(fake_fb_on(panel, 0)->format, DRM_FORMAT_RGB565);
    rig_stop();
}

TEST(a_legacy_driver_needs_no_planes) {
    struct fake_device *device = start_with_tv(fake_legacy_board);
    device->has_no_planes = true;
    rig_start();
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(a_connector_with_one_possible_crtc_gets_it) {
    struct fake_device *device = start_with_tv(fake_legacy_board);
    fake_show_console(device, 0, 0);
    rig_start();
    fake_plug(device, 1, 1024, 768, 75);
    rig_hotplug();
    assert_spinning(device, 0, 1920, 1080);
    assert_spinning(device, 1, 1024, 768);
    rig_stop();
}

TEST(modifiers_are_those_of_the_chosen_format) {
    struct fake_device *device = start_with_tv(fake_pi4);
    rig_start();
    assert_true(fake_fb_on(device, 0)->modifier == DRM_FORMAT_MOD_BROADCOM_VC4_T_TILED);
    rig_stop();
}

TEST(refused_modifiers_fall_back_to_a_plain_buffer_at_the_same_mode) {
    struct fake_device *device = start_with_tv(fake_pi4);
    device->refuses_modifiers = true;
    rig_start();
    assert_spinning(device, 0, 1920, 1080);
    assert_true(fake_fb_on(device, 0)->modifier == DRM_FORMAT_MOD_INVALID);
    rig_stop();
}

TEST(another_devices_gpu_is_used_if_the_device_takes_its_buffers) {
    for (int refuses = 0; refuses < 2; refuses++) {
        struct fake_device *device = start_with_tv(fake_legacy_board);
        fake_gpu.is_foreign = true;
        device->refuses_imports = refuses;
        rig_start();
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(gpu_info(rig_report().gpu)->is_foreign, !refuses);
        rig_stop();
    }
}

TEST(the_console_is_replaced_without_blanking_and_comes_back) {
    for (int legacy = 0; legacy < 2; legacy++) {
        struct fake_device *device = start_with_tv(fake_pi4);
        rig_set(legacy ? "display.api=legacy" : "display.api=auto");
        fake_show_console(device, 0, 3);
        uint32_t console = fake_fb_on(device, 0)->id;
        device->state.planes[3].rotation = DRM_MODE_ROTATE_180;
        device->state.planes[FAKE_PIPES + 3] = device->state.planes[3]; /* a cursor */
        rig_start();
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(device->state.planes[FAKE_PIPES + 3].fb, 0);
        assert_int_equal(device->state.planes[3].rotation, DRM_MODE_ROTATE_0);
        rig_stop();
        assert_int_equal(fake_fb_on(device, 0)->id, console);
        assert_int_equal(device->scanout[3].modesets, 0);
    }
}

TEST(a_named_connector_leaves_no_console_on_the_others) {
    struct fake_device *device = start_with_tv(fake_pi4);
    fake_plug(device, 1, 1280, 1024, 60);
    fake_show_console(device, 0, 3);
    rig_set("display.connector=hdmi-a-2");
    rig_start();
    assert_spinning(device, 1, 1280, 1024);
    assert_int_equal(fake_crtc_of(device, 0), -1);
    rig_stop();
}

TEST(a_named_device_wins_over_a_better_device) {
    start_with_tv(fake_pi4);
    struct fake_device *firmware = fake_simpledrm(3);
    rig_set("display.device=/dev/dri/card3");
    rig_start();
    assert_spinning(firmware, 0, 1024, 768);
    rig_stop();
}

TEST(a_device_that_may_not_be_opened_is_named_with_the_remedy) {
    struct fake_device *device = start_with_tv(fake_pi4);
    device->open_errno = EACCES;
    rig_start();
    assert_contains(rig_report().reason, "/dev/dri/card1");
    assert_contains(rig_report().reason, "'video' group");
    device->open_errno = 0;
    rig_run_ms(2000);
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(rotation_follows_the_panel_unless_it_is_set) {
    static const int turns_for_orientation[] = {0, 2, 3, 1};
    for (int orientation = 0; orientation < 4; orientation++) {
        start_with_tv(fake_pi4)->connectors[0].panel_orientation = orientation;
        rig_start();
        assert_int_equal(rig.viewport.quarter_turns, turns_for_orientation[orientation]);
        rig_set("display HDMI-A-1.rotate=90");
        rig_set("display HDMI-A-2.margin=5");
        rig_run_ms(100);
        assert_int_equal(rig.viewport.quarter_turns, 1);
        assert_near(rig.viewport.margin_percent, 0, 0);
        rig_stop();
    }
}

TEST(a_poster_goes_up_before_the_gpu_and_the_animation_follows_with_no_modeset) {
    struct fake_device *(*boards[])(void) = {fake_pi4, fake_legacy_board};
    for (int i = 0; i < COUNT_OF(boards); i++) {
        struct fake_device *device = start_with_tv(boards[i]);
        rig.has_poster = fake_gpu.fails_to_start = true;
        rig_start();
        assert_int_equal(fake_fb_on(device, 0)->width, 1920);
        fake_gpu.fails_to_start = false;
        rig_run_ms(2000);
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(device->scanout[fake_crtc_of(device, 0)].modesets, 1);
        assert_int_equal(fake_count_fbs(device), 2);
        rig_stop();
    }
}

TEST(a_poster_outlasts_its_program_and_the_next_one_takes_over_with_no_modeset) {
    struct fake_device *(*boards[])(void) = {fake_pi3, fake_pi4, fake_pi5};
    for (int i = 0; i < COUNT_OF(boards); i++) {
        struct fake_device *device = start_with_tv(boards[i]);
        rig.has_poster = device->can_close_fbs = true;
        assert_true(rig_leave_posters(&(struct error){0}));
        assert_int_equal(device->open_count, 0);
        assert_int_equal(fake_fb_on(device, 0)->width, 1920);
        rig_start();
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(device->scanout[fake_crtc_of(device, 0)].modesets, 1);
        rig_stop();
    }
}

TEST(with_no_poster_or_an_older_kernel_no_mode_is_set_early) {
    for (int has_poster = 0; has_poster < 2; has_poster++) {
        struct fake_device *device = start_with_tv(fake_pi4);
        rig.has_poster = has_poster;
        device->can_close_fbs = !has_poster;
        struct error err;
        assert_false(rig_leave_posters(&err));
        assert_non_null(strstr(err.text, has_poster ? "Linux 6.8" : "no first frame"));
        for (int crtc = 0; crtc < FAKE_PIPES; crtc++)
            assert_int_equal(device->scanout[crtc].modesets, 0);
        rig_stop();
    }
}
