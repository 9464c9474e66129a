/* What real kernels and GPUs do that a tidy model of them would not. */
#include "rig.h"

static struct fake_device *plug_pi4(void) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    fake_plug(device, 0, 1920, 1080, 60);
    return device;
}

static const struct output *output(int index) {
    return rig_report().outputs[index];
}

/* Asserts that frames come evenly at this rate for ten seconds. */
static void assert_even(struct fake_device *device, int connector, double hz) {
    struct fake_scanout *scanout = &device->scanout[fake_crtc_of(device, connector)];
    scanout->flips = 0;
    scanout->longest_gap_ns = 0;
    rig_run_ms(10000);
    assert_near(scanout->flips, 10 * hz, 2);
    assert_near((double)scanout->longest_gap_ns, 1e9 / hz, 1e5);
}

TEST(a_4k_tv_whose_preferred_mode_is_beyond_the_device_gets_1080p60) {
    struct fake_device *device = plug_pi4();
    fake_plug(device, 0, 3840, 2160, 60);
    const drmModeModeInfo offered[] = {fake_mode(4096, 2160, 24, 0), fake_mode(3840, 2160, 30, 0),
                                       fake_mode(1920, 1080, 60, 0), fake_mode(1920, 1080, 50, 0),
                                       fake_mode(1280, 1024, 60, 0)};
    memcpy(device->connectors[0].modes, offered, sizeof offered);
    device->connectors[0].mode_count = COUNT_OF(offered);
    rig_start();
    assert_spinning(device, 0, 1920, 1080);
    assert_even(device, 0, 60);
    assert_contains(output(0)->route.why, "the graphics device cannot show");
    rig_stop();
}

TEST(a_gpu_that_needs_15_ms_keeps_60_hz_at_full_quality) {
    struct fake_device *device = plug_pi4();
    fake_gpu.frame_ns = 15 * NS_PER_MS;
    rig_start();
    rig_run_ms(2000);
    assert_even(device, 0, 60);
    assert_int_equal(output(0)->quality.level, QUALITY_FULL);
    /* Each frame is drawn for the vblank after the pending flip's vblank. */
    for (int frame = 0; frame < 20; frame++) {
        rig_run_ms(17);
        assert_near((double)(rig.present_ns - device->scanout[3].due_ns), 1e9 / 60, 2000);
    }
    assert_int_equal(fake_count_fbs(device), 3);
    rig_stop();
}

TEST(with_no_memory_for_a_third_buffer_the_mode_stays) {
    struct fake_device *device = plug_pi4();
    fake_gpu.frame_ns = 15 * NS_PER_MS;
    fake_gpu.has_two_buffers = true;
    rig_start();
    rig_run_ms(8000);
    assert_even(device, 0, 60);
    assert_spinning(device, 0, 1920, 1080);
    assert_int_equal(rig_report().recoveries, 0);
    rig_stop();
}

TEST(a_new_buffer_at_a_freed_ones_address_gets_a_framebuffer_of_its_own) {
    struct fake_device *device = plug_pi4();
    fake_gpu.frame_ns = 15 * NS_PER_MS;
    fake_gpu.frees_spare_buffers = true;
    rig_start();
    for (int round = 0; round < 12; round++) {
        display_set_activity(rig.display, ACTIVITY_STILL);
        for (int redraws = 0; redraws < 10; redraws++) {
            display_redraw(rig.display);
            rig_run_ms(100);
        }
        display_set_activity(rig.display, ACTIVITY_MOVING);
        for (int frame = 0; frame < 120; frame++) {
            rig_run_ms(17);
            assert_int_not_equal(fake_gpu_ready_ns(fake_fb_on(device, 0)->handle), 0);
        }
    }
    assert_int_equal(fake_count_fbs(device), 3);
    assert_int_equal(rig_report().recoveries, 0);
    rig_stop();
}

TEST(two_displays_on_vc4_keep_their_size_and_rate_at_any_phase) {
    static const double rates[] = {60, 59.94, 50};
    for (int i = 0; i < 3 * 34; i++) {
        struct fake_device *device = plug_pi4();
        fake_plug(device, 1, 1920, 1080, rates[i % 3]);
        device->scanout[5].phase_ns = i / 3 * NS_PER_MS / 2;
        fake_gpu.frame_ns = 4 * NS_PER_MS;
        rig_start();
        rig_run_ms(3000);
        assert_even(device, 0, 60);
        assert_even(device, 1, rates[i % 3]);
        assert_int_equal(output(0)->quality.level + output(1)->quality.level, QUALITY_FULL);
        rig_stop();
    }
}

TEST(two_displays_on_vc4_keep_to_max_fps_and_outlive_each_others_faults) {
    struct fake_device *device = plug_pi4();
    fake_plug(device, 1, 1920, 1080, 60);
    device->scanout[5].phase_ns = NS_PER_MS;
    rig_set("display.max_fps=30");
    rig_start();
    assert_even(device, 0, 30);
    assert_even(device, 1, 30);
    device->lost_events = 1;
    rig_run_ms(2000);
    device->busy_commits = 3;
    rig_run_ms(2000);
    assert_even(device, 0, 30);
    assert_even(device, 1, 30);
    rig_stop();
}

/* One second of a load under which so many of 60 frames are late. */
static void observe_second(struct quality *quality, int late) {
    for (int frame = 0; frame < 60 - late; frame++)
        quality_observe(quality, (frame < late ? 2 : 1) * NS_PER_S / 60 + 1, frame < late);
}

TEST(one_busy_second_an_hour_leaves_quality_full) {
    struct quality quality = {.allowed = ~1U & ((1U << QUALITY_LEVEL_COUNT) - 1)};
    int full = 0, week = 7 * 86400;
    for (int second = 0; second < week; second++) {
        observe_second(&quality, second < 5 || second % 3600 == 0 ? 25 : 0);
        full += quality.level == QUALITY_FULL;
    }
    assert_in_range(full, week - 60, week - 1);
}

TEST(steps_that_do_not_help_are_undone) {
    struct quality quality = {.allowed = ~1U & ((1U << QUALITY_LEVEL_COUNT) - 1)};
    int full = 0;
    for (int second = 0; second < 7200; second++) {
        observe_second(&quality, 10);
        full += quality.level == QUALITY_FULL;
    }
    assert_in_range(full, 7128, 7199);

    struct fake_device *device = plug_pi4(); /* where the CPU is the limit, only half rate helps */
    rig.fixed_cost_ns = 22 * NS_PER_MS;
    rig.paint_cost_ns = 0;
    rig_start();
    rig_run_ms(12000);
    assert_even(device, 0, 30);
    assert_true(rig.viewport.antialias && !rig.viewport.shrunk_percent);
    rig_stop();
}

TEST(models_are_multisampled_by_default_but_not_on_a_pi_3) {
    for (int is_pi3 = 0; is_pi3 < 2; is_pi3++) {
        for (int fixes_samples = 0; fixes_samples < 2; fixes_samples++) {
            plug_pi4();
            fake_gpu.renderer = is_pi3 ? "VC4 V3D 2.1" : "V3D 4.2";
            fake_gpu.fixes_samples = fixes_samples;
            rig_start();
            assert_false(fake_gpu.is_multisampled);
            display_set_depth(rig.display, true);
            rig_run_ms(200);
            assert_int_equal(fake_gpu.is_multisampled, !is_pi3);
            rig_set("display.antialias=on");
            rig_run_ms(200);
            assert_true(fake_gpu.is_multisampled);
            rig_stop();
        }
    }
}

TEST(giving_up_multisampling_and_taking_it_back_needs_no_new_context) {
    plug_pi4();
    rig_start();
    display_set_depth(rig.display, true);
    rig.antialias_cost_ns = 25 * NS_PER_MS;
    rig_run_ms(6000);
    assert_false(fake_gpu.is_multisampled);
    rig.antialias_cost_ns = 0;
    rig_run_ms(25000);
    assert_true(fake_gpu.is_multisampled);
    assert_int_equal(fake_gpu.starts, 2); /* the second is for the depth buffer */
    rig_stop();
}

TEST(a_gpu_that_comes_after_the_device_takes_over_from_software) {
    struct fake_device *device = plug_pi4();
    fake_gpu.has_no_node = fake_gpu.node_is_locked = true;
    rig_start();
    rig_hotplug();
    assert_int_equal(fake_gpu.starts, 1);
    fake_gpu.has_no_node = false;
    rig_hotplug();
    assert_true(gpu_info(rig_report().gpu)->is_software);
    fake_gpu.node_is_locked = false; /* udev's doing, of which the kernel says nothing */
    rig_run_ms(2000);
    assert_false(gpu_info(rig_report().gpu)->is_software);
    assert_spinning(device, 0, 1920, 1080);
    assert_int_equal(device->scanout[3].modesets, 1);
    rig_stop();
}

TEST(a_lack_of_bandwidth_is_not_blamed_on_memory) {
    struct fake_device *device = plug_pi4();
    device->max_bandwidth_pixels = 1280 * 720;
    rig_start();
    assert_spinning(device, 0, 1280, 720);
    device->max_bandwidth_pixels = 1;
    rig_run_ms(3000);
    assert_contains(rig_report().reason, "cannot send that many pixels");
    assert_null(strstr(rig_report().reason, "cma="));
    rig_stop();
}
