/* Each fault, and the picture coming back within two seconds of its end. */
#include "rig.h"

static struct fake_device *start(bool legacy) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    device->is_atomic = device->serialises_commits = !legacy;
    fake_plug(device, 0, 1920, 1080, 60);
    fake_show_console(device, 0, 3);
    rig_start();
    return device;
}

#define FOR_BOTH_APIS(device)                                                                      \
    for (int legacy = 0; legacy < 2 && ((device) = start(legacy)); rig_stop(), legacy++)

TEST(with_no_device_it_rests_until_one_appears) {
    rig_prepare();
    rig_start();
    assert_contains(rig_report().reason, "no graphics device");
    assert_resting(0);
    struct fake_device *device = fake_pi4();
    fake_plug(device, 0, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(the_firmware_framebuffer_gives_way_to_the_real_driver) {
    for (int evicted = 0; evicted < 2; evicted++) {
        rig_prepare();
        struct fake_device *firmware = fake_simpledrm(0);
        rig_start();
        assert_spinning(firmware, 0, 1024, 768);
        if (evicted)
            fake_remove_device(firmware);
        struct fake_device *device = fake_vc4(1);
        fake_plug(device, 0, 1920, 1080, 60);
        rig_hotplug();
        assert_spinning(device, 0, 1920, 1080);
        rig_stop();
    }
}

TEST(with_no_display_it_rests_and_feeds_the_watchdog_until_one_is_plugged_into_any_device) {
    rig_prepare();
    struct fake_device *device = fake_pi5();
    rig_start();
    assert_contains(rig_report().reason, "nothing is plugged in");
    assert_resting(0);
    assert_true(display_take_progress(rig.display) && display_take_progress(rig.display));
    fake_plug(device, 1, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(device, 1, 1920, 1080);
    rig_stop();
}

TEST(a_replug_gets_a_full_modeset_and_the_new_monitors_mode) {
    struct fake_device *device;
    FOR_BOTH_APIS(device) {
        fake_unplug(device, 0);
        rig_hotplug();
        assert_int_equal(fake_crtc_of(device, 0), -1);
        assert_int_equal(rig_report().state, DISPLAY_WAITING);
        assert_resting(0);
        fake_plug(device, 0, 1920, 1080, 60);
        rig_hotplug();
        assert_spinning(device, 0, 1920, 1080);
        fake_plug(device, 0, 1280, 1024, 75);
        rig_hotplug();
        assert_spinning(device, 0, 1280, 1024);
        assert_int_equal(fake_count_fbs(device), 2);
    }
}

TEST(a_bad_link_is_trained_again) {
    struct fake_device *device;
    FOR_BOTH_APIS(device) {
        device->connectors[0].link_is_bad = true;
        rig_hotplug();
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(rig_report().recoveries, 1);
    }
}

TEST(a_storm_of_events_costs_few_probes_and_no_frame) {
    struct fake_device *device = start(false);
    int probes = device->probes;
    for (int i = 0; i < 2000; i++) {
        display_rescan(rig.display);
        rig_run_ms(1);
    }
    assert_in_range(device->probes - probes, 2, 7);
    assert_int_equal(device->scanout[3].modesets, 0);
    assert_int_equal(rig_report().outputs[0]->stats.missed, 0);
    rig_stop();
}

static void lose_edid(struct fake_device *device) {
    fake_plug(device, 0, 1024, 768, 60);
    device->connectors[0].modes[0].type = 0;
    device->connectors[0].has_edid = false;
}

TEST(a_late_edid_raises_the_mode_and_a_vanished_one_does_not_lower_it) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    lose_edid(device);
    rig_start();
    assert_spinning(device, 0, 1024, 768);
    fake_plug(device, 0, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(device, 0, 1920, 1080);
    lose_edid(device);
    rig_hotplug();
    rig_hotplug();
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(one_display_leaving_does_not_disturb_another) {
    struct fake_device *device;
    FOR_BOTH_APIS(device) {
        fake_plug(device, 1, 1280, 1024, 60);
        rig_hotplug();
        assert_spinning(device, 1, 1280, 1024);
        fake_unplug(device, 1);
        rig_hotplug();
        assert_int_equal(device->scanout[3].modesets, 0);
        assert_int_equal(rig_report().outputs[0]->stats.missed, 0);
    }
}

TEST(another_master_is_waited_for_with_the_device_closed) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    fake_plug(device, 0, 1920, 1080, 60);
    device->has_other_master = true;
    rig_start();
    assert_contains(rig_report().reason, "another program owns the display");
    assert_int_equal(device->open_count, 0);
    assert_resting(2);
    device->has_other_master = false;
    rig_run_ms(2000);
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(another_terminal_gets_the_device_and_gives_it_back) {
    struct fake_device *device;
    FOR_BOTH_APIS(device) {
        display_leave(rig.display);
        rig_run_ms(100);
        assert_int_equal(device->master, 0);
        assert_int_equal(fake_fb_on(device, 0)->owner, 0);
        assert_resting(0);
        assert_true(display_take_progress(rig.display) && display_take_progress(rig.display));
        display_return(rig.display);
        rig_run_ms(100);
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(fake_gpu.starts, 1);
    }
}

TEST(a_device_that_vanishes_is_found_under_its_new_number) {
    struct fake_device *device = start(false);
    fake_remove_device(device);
    rig_run_ms(3000);
    assert_int_equal(rig_report().state, DISPLAY_WAITING);
    assert_resting(0);
    device = fake_vc4(3);
    fake_plug(device, 0, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(a_busy_commit_is_tried_again_and_a_wedged_one_gets_a_modeset) {
    struct fake_device *device;
    FOR_BOTH_APIS(device) {
        device->busy_commits = 3;
        rig_run_ms(200);
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(device->scanout[3].modesets, 0);
        device->is_wedged = true;
        rig_run_ms(2000);
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(rig_report().recoveries, 1);
    }
}

TEST(a_lost_flip_event_is_not_waited_for_for_ever) {
    struct fake_device *device;
    FOR_BOTH_APIS(device) {
        device->lost_events = 1;
        rig_run_ms(2000);
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(fake_count_fbs(device), 2);
    }
}

TEST(the_watchdog_starves_when_no_flip_completes) {
    struct fake_device *device = start(false);
    assert_true(display_take_progress(rig.display));
    device->lost_events = 1000;
    rig_run_ms(100);
    display_take_progress(rig.display);
    rig_run_ms(5000);
    assert_false(display_take_progress(rig.display));
    rig_stop();
}

TEST(a_lost_context_is_replaced_while_the_last_frame_stays_up) {
    struct fake_device *device;
    FOR_BOTH_APIS(device) {
        fake_gpu.is_lost = fake_gpu.fails_to_start = true;
        rig_run_ms(1500);
        assert_int_not_equal(fake_fb_on(device, 0)->owner, 0);
        assert_contains(rig_report().reason, "EGL does not start");
        fake_gpu.fails_to_start = false;
        rig_run_ms(2000);
        assert_spinning(device, 0, 1920, 1080);
        assert_int_equal(device->scanout[3].modesets, 0);
    }
}

TEST(short_of_memory_it_steps_down_says_so_and_climbs_back_on_reload) {
    for (int in_kernel = 0; in_kernel < 2; in_kernel++) {
        rig_prepare();
        struct fake_device *device = fake_pi4();
        fake_plug(device, 0, 1920, 1080, 60);
        int *limit = in_kernel ? &device->max_scanout_pixels : &fake_gpu.max_pixels;
        *limit = 1280 * 720;
        rig_start();
        rig_hotplug();
        assert_spinning(device, 0, 1280, 720);
        assert_contains(rig_report().outputs[0]->route.why, "stepped down");
        *limit = 0;
        rig_set("display.mode=auto");
        rig_run_ms(100);
        assert_spinning(device, 0, 1920, 1080);
        rig_stop();
    }
}

TEST(with_no_memory_at_all_it_names_cma_and_keeps_trying) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    fake_plug(device, 0, 1920, 1080, 60);
    fake_gpu.max_pixels = 1;
    rig_start();
    rig_run_ms(5500);
    assert_contains(rig_report().reason, "cma=");
    assert_in_range(rig.paints, 3, 30);
    fake_gpu.max_pixels = 0;
    rig_run_ms(2000);
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

TEST(a_successor_takes_over_the_picture_and_frees_the_dead_ones_buffers) {
    struct fake_device *device = start(false);
    static void *volatile dead_process;
    dead_process = rig.display; /* still reachable, so that it is not taken for a leak */
    assert_non_null(dead_process);
    fake_gpu = (struct fake_gpu){0};
    fake_hand_over(rig.device_fd);
    fake_now_ns += NS_PER_S;
    rig_start();
    assert_spinning(device, 0, 1920, 1080);
    assert_int_equal(device->scanout[3].modesets, 0);
    assert_int_equal(fake_count_fbs(device), 2);

    /* It may not drop master on that descriptor, so it must close it to yield. */
    display_leave(rig.display);
    assert_int_equal(device->master, 0);
    assert_int_equal(rig.device_fd, -1);
    display_return(rig.display);
    rig_run_ms(100);
    assert_spinning(device, 0, 1920, 1080);
    rig_stop();
}

static struct fake_device *cause_trouble(uint64_t *seed, struct fake_device *device) {
    static const int sizes[][3] = {{1920, 1080, 60}, {1280, 1024, 75}, {800, 480, 50}};
    const int *size = sizes[random_below(seed, COUNT_OF(sizes))];
    int port = random_below(seed, 2), kind = random_below(seed, 16);
    if (kind < 3)
        fake_plug(device, port, size[0], size[1], size[2]);
    else if (kind == 3)
        fake_unplug(device, port);
    else if (kind == 4)
        device->connectors[port].link_is_bad = fake_crtc_of(device, port) >= 0;
    else if (kind == 5)
        device->busy_commits = random_below(seed, 5);
    else if (kind == 6)
        device->lost_events = 1;
    else if (kind == 7)
        fake_gpu.is_lost = true;
    else if (kind == 8)
        display_leave(rig.display);
    else if (kind == 9)
        display_return(rig.display);
    else if (kind == 10)
        device->has_other_master = !device->master && random_below(seed, 2);
    else if (kind == 11)
        fake_gpu.max_pixels = random_below(seed, 2) * random_below(seed, 2000000);
    else if (kind == 12)
        display_set_power(rig.display, random_below(seed, 2));
    else if (kind == 13)
        display_set_activity(rig.display, (enum activity)random_below(seed, 3));
    else if (kind == 14)
        device->is_wedged = true;
    else {
        fake_remove_device(device);
        device = fake_vc4(1 + random_below(seed, 3));
        device->is_atomic = random_below(seed, 2);
        device->is_unpaced = random_below(seed, 2);
        fake_plug(device, port, size[0], size[1], size[2]);
    }
    if (kind < 5 || kind == 15)
        display_rescan(rig.display);
    return device;
}

TEST(any_sequence_of_events_ends_with_every_connected_display_lit) {
    for (uint64_t first_seed = 1; first_seed <= 400; first_seed++) {
        uint64_t seed = first_seed;
        struct fake_device *device = start(first_seed % 2);
        if (first_seed % 3 == 0)
            rig_set("display.max_fps=30");
        for (int step = 0; step < 40; step++) {
            device = cause_trouble(&seed, device);
            rig_run_ms(random_below(&seed, 3) ? random_below(&seed, 30) : random_below(&seed, 900));
        }
        device->has_other_master = device->is_wedged = false;
        device->busy_commits = device->lost_events = fake_gpu.max_pixels = 0;
        display_return(rig.display);
        display_set_power(rig.display, true);
        display_set_activity(rig.display, ACTIVITY_MOVING);
        rig_run_ms(2000);

        int lit = 0;
        for (int port = 0; port < 2; port++) {
            int crtc = fake_crtc_of(device, port);
            if ((crtc >= 0) != (device->connectors[port].connection == DRM_MODE_CONNECTED))
                fail_msg("seed %d: port %d is wrong", (int)first_seed, port);
            if (crtc >= 0)
                assert_spinning(device, port, device->state.mode[crtc].hdisplay,
                                device->state.mode[crtc].vdisplay);
            lit += crtc >= 0;
        }
        int third_buffers = 0;
        for (int i = 0; i < rig_report().output_count; i++)
            third_buffers += rig_report().outputs[i]->draws_ahead;
        assert_int_equal(fake_count_fbs(device), 2 * lit + third_buffers);
        rig_stop();
    }
}
