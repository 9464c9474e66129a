/* When frames are drawn, and for what time. */
#include "base/gpu_budget.h"
#include "rig.h"

static struct fake_device *start(double hz, bool unpaced) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    device->is_unpaced = unpaced;
    fake_plug(device, 0, 1920, 1080, hz);
    rig_start();
    return device;
}

static int flips_in_ten_seconds(struct fake_device *device, int crtc) {
    int before = device->scanout[crtc].flips;
    rig_run_ms(10000);
    return device->scanout[crtc].flips - before;
}

TEST(each_refresh_gets_one_frame_and_one_commit) {
    struct fake_device *device = start(59.94, false);
    int commits = device->commits, paints = rig.paints;
    int flips = flips_in_ten_seconds(device, 3);
    assert_near(flips, 599.4, 1);
    assert_int_equal(device->commits - commits, flips);
    assert_int_equal(rig.paints - paints, flips);
    assert_int_equal(fake_count_fbs(device), 2);

    const struct output *output = rig_report().outputs[0];
    assert_true(output->clock.is_paced);
    assert_int_equal(output->stats.missed, 0);
    assert_near(frame_stats_summary(&output->stats).p95_ms, 16.683, 0.01);
    rig_stop();
}

TEST(a_frame_is_drawn_for_the_moment_that_it_is_seen_even_on_day_400) {
    struct fake_device *device = start(60, false);
    for (int day = 0; day <= 400; day += 400) {
        fake_now_ns += day * NS_PER_S * 86400;
        rig_run_ms(100);
        for (int frame = 0; frame < 50; frame++) {
            rig_run_ms(17);
            assert_near((double)(rig.present_ns - device->scanout[3].due_ns), 0, 2000);
        }
    }
    rig_stop();
}

TEST(a_driver_that_does_not_pace_is_limited_to_the_modes_rate) {
    struct fake_device *device = start(50, true);
    assert_near(flips_in_ten_seconds(device, 3), 500, 1);
    assert_false(rig_report().outputs[0]->clock.is_paced);
    assert_int_equal(rig_report().outputs[0]->stats.missed, 0);
    rig_stop();
}

TEST(a_slow_frame_counts_as_missed_and_does_not_slow_the_clock) {
    for (int unpaced = 0; unpaced < 2; unpaced++) {
        start(60, unpaced);
        rig.paint_cost_ns = 55 * NS_PER_MS;
        for (int paints = rig.paints; rig.paints == paints;)
            rig_run_ms(1);
        rig.paint_cost_ns = NS_PER_MS;
        rig_run_ms(1000);
        assert_int_equal(rig_report().outputs[0]->stats.missed, unpaced ? 2 : 3);
        assert_near((double)(rig.present_ns - fake_now_ns), 0, 17e6);
        rig_stop();
    }
}

TEST(two_displays_each_keep_their_own_pace) {
    struct fake_device *device = start(60, false);
    fake_plug(device, 1, 1280, 1024, 75);
    rig_hotplug();
    assert_near(flips_in_ten_seconds(device, 3), 600, 1);
    assert_near(flips_in_ten_seconds(device, 5), 750, 1);
    rig_stop();
}

TEST(a_still_picture_costs_nothing_until_it_changes) {
    struct fake_device *device = start(60, false);
    display_set_activity(rig.display, ACTIVITY_STILL);
    rig_run_ms(100);
    assert_resting(0);
    display_redraw(rig.display);
    assert_int_equal(flips_in_ten_seconds(device, 3), 1);
    display_set_activity(rig.display, ACTIVITY_MOVING);
    assert_spinning(device, 0, 1920, 1080);
    assert_int_equal(rig_report().outputs[0]->stats.missed, 0);
    rig_stop();
}

TEST(switching_off_cuts_the_signal_and_frees_the_buffers) {
    struct fake_device *device = start(60, false);
    display_set_power(rig.display, false);
    rig_hotplug();
    assert_int_equal(fake_crtc_of(device, 0), -1);
    assert_int_equal(fake_count_fbs(device), 0);
    assert_int_equal(rig_report().state, DISPLAY_OFF);
    assert_resting(0);
    display_set_power(rig.display, true);
    rig_run_ms(100);
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(max_fps_skips_whole_refreshes_and_is_not_a_missed_flip) {
    for (int unpaced = 0; unpaced < 2; unpaced++) {
        struct fake_device *device = start(60, unpaced);
        rig_set("display.max_fps=25");
        rig_run_ms(500);
        assert_near(flips_in_ten_seconds(device, 3), 200, 1);
        assert_int_equal(rig_report().outputs[0]->stats.missed, 0);
        rig_stop();
    }
}

static enum quality_level settle(int paint_ms, int antialias_ms, int seconds) {
    rig.paint_cost_ns = paint_ms * NS_PER_MS;
    rig.antialias_cost_ns = antialias_ms * NS_PER_MS;
    rig_run_ms(seconds * 1000);
    return rig_report().outputs[0]->quality.level;
}

TEST(quality_goes_only_as_far_down_as_the_frame_rate_needs_and_comes_back) {
    struct fake_device *device = start(60, false);
    assert_int_equal(settle(14, 6, 10), QUALITY_NO_ANTIALIAS);
    assert_int_equal(settle(25, 6, 10), QUALITY_THREE_QUARTERS);
    assert_int_equal(fake_fb_on(device, 0)->width, 1440);
    assert_int_equal(settle(50, 6, 10), QUALITY_HALF_SIZE);
    assert_int_equal(settle(90, 6, 5), QUALITY_HALF_RATE);
    assert_near(flips_in_ten_seconds(device, 3), 300, 1);
    assert_int_equal(settle(2, 1, 100), QUALITY_FULL);
    assert_int_equal(fake_fb_on(device, 0)->width, 1920);
    assert_int_equal(device->scanout[3].modesets, 1);
    rig_stop();
}

TEST(a_model_gives_up_detail_before_the_screen_gives_up_pixels) {
    struct fake_device *device = start(60, false);
    display_allow_steps(rig.display, 1U << QUALITY_LEAN);
    assert_int_equal(settle(25, 6, 10), QUALITY_LEAN);
    assert_int_equal(fake_fb_on(device, 0)->width, 1920);
    assert_int_equal(settle(50, 6, 10), QUALITY_THREE_QUARTERS);
    assert_true(rig.viewport.is_lean);
    assert_int_equal(settle(2, 1, 100), QUALITY_FULL);
    assert_false(rig.viewport.is_lean);
    rig_stop();
}

TEST(the_smallest_gpus_are_lean_from_the_start) {
    assert_true(gpu_budget_for("VC4 V3D 2.1", false).is_lean);
    assert_true(gpu_budget_for("Mali400", false).is_lean);
    assert_false(gpu_budget_for("V3D 4.2.14.0", false).is_lean);
    assert_false(gpu_budget_for("Mali-G52 (Panfrost)", false).is_lean);
}

TEST(a_plane_that_cannot_scale_goes_straight_to_half_rate) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    device->can_scale = false;
    fake_plug(device, 0, 1920, 1080, 60);
    rig_start();
    assert_int_equal(settle(20, 0, 8), QUALITY_HALF_RATE);
    assert_int_equal(rig_report().recoveries, 0);
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(a_load_on_the_edge_does_not_oscillate) {
    start(60, false);
    int changes = 0;
    for (enum quality_level level = QUALITY_FULL, now; fake_now_ns < 3700 * NS_PER_S; level = now) {
        now = settle(15, 3, 1);
        changes += now != level;
    }
    assert_in_range(changes, 1, 9); /* in an hour: down, and four trials */
    rig_stop();
}

TEST(a_hiccup_a_still_picture_and_an_explicit_setting_keep_their_quality) {
    start(60, false);
    settle(40, 0, 1);
    assert_int_equal(settle(2, 0, 5), QUALITY_FULL);
    settle(50, 6, 15);
    display_set_activity(rig.display, ACTIVITY_STILL);
    rig_run_ms(200);
    assert_true(rig.viewport.antialias && !rig.viewport.shrunk_percent);

    display_set_activity(rig.display, ACTIVITY_MOVING);
    rig_set("display.antialias=on");
    rig_set("display.mode=1920x1080");
    assert_int_equal(settle(50, 6, 15), QUALITY_HALF_RATE);
    assert_true(rig.viewport.antialias && !rig.viewport.shrunk_percent);
    rig_set("display.quality=full");
    assert_int_equal(settle(50, 6, 15), QUALITY_FULL);
    rig_stop();
}

TEST(a_shader_that_turns_heavy_loses_resolution_and_all_else_keeps_its_quality) {
    rig_prepare();
    fake_plug(fake_pi4(), 0, 1920, 1080, 60);
    rig_start();
    display_allow_steps(rig.display, QUALITY_SHADER_STEPS);
    assert_in_range(rig.viewport.shader_budget_us, 9900, 10100);
    rig.shader_cost_ns = 45 * NS_PER_MS;
    rig_run_ms(15000);
    assert_int_equal(rig.viewport.shader_percent, 50);
    assert_true(rig.viewport.antialias && !rig.viewport.shrunk_percent);
    uint64_t missed = rig_report().outputs[0]->stats.missed;
    rig_run_ms(3000);
    assert_int_equal(rig_report().outputs[0]->stats.missed, missed);
    display_allow_steps(rig.display, 0);
    rig_run_ms(100);
    assert_int_equal(rig.viewport.shader_percent, 100);
    rig_stop();
}
