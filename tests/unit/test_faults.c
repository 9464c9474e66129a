/* Each fault, and the picture coming back within two seconds of its end. */
#include "rig.h"

static struct fake_card *start(bool legacy) {
    rig_prepare();
    struct fake_card *card = fake_pi4();
    card->is_atomic = card->serialises_commits = !legacy;
    fake_plug(card, 0, 1920, 1080, 60);
    fake_show_console(card, 0, 3);
    rig_start();
    return card;
}

#define FOR_BOTH_APIS(card)                                                                        \
    for (int legacy = 0; legacy < 2 && ((card) = start(legacy)); rig_stop(), legacy++)

TEST(with_no_card_it_rests_until_one_appears) {
    rig_prepare();
    rig_start();
    assert_contains(rig_report().reason, "no card");
    assert_resting(0);
    struct fake_card *card = fake_pi4();
    fake_plug(card, 0, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(card, 0, 1920, 1080);
    rig_stop();
}

TEST(the_firmware_framebuffer_gives_way_to_the_real_driver) {
    for (int evicted = 0; evicted < 2; evicted++) {
        rig_prepare();
        struct fake_card *firmware = fake_simpledrm(0);
        rig_start();
        assert_spinning(firmware, 0, 1024, 768);
        if (evicted)
            fake_remove_card(firmware);
        struct fake_card *card = fake_vc4(1);
        fake_plug(card, 0, 1920, 1080, 60);
        rig_hotplug();
        assert_spinning(card, 0, 1920, 1080);
        rig_stop();
    }
}

TEST(with_no_display_it_rests_and_feeds_the_watchdog_until_one_is_plugged_into_any_card) {
    rig_prepare();
    struct fake_card *card = fake_pi5();
    rig_start();
    assert_contains(rig_report().reason, "nothing is plugged in");
    assert_resting(0);
    assert_true(display_take_progress(rig.display) && display_take_progress(rig.display));
    fake_plug(card, 1, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(card, 1, 1920, 1080);
    rig_stop();
}

TEST(a_replug_gets_a_full_modeset_and_the_new_monitors_mode) {
    struct fake_card *card;
    FOR_BOTH_APIS(card) {
        fake_unplug(card, 0);
        rig_hotplug();
        assert_int_equal(fake_crtc_of(card, 0), -1);
        assert_int_equal(rig_report().state, DISPLAY_WAITING);
        assert_resting(0);
        fake_plug(card, 0, 1920, 1080, 60);
        rig_hotplug();
        assert_spinning(card, 0, 1920, 1080);
        fake_plug(card, 0, 1280, 1024, 75);
        rig_hotplug();
        assert_spinning(card, 0, 1280, 1024);
        assert_int_equal(fake_count_fbs(card), 2);
    }
}

TEST(a_bad_link_is_trained_again) {
    struct fake_card *card;
    FOR_BOTH_APIS(card) {
        card->connectors[0].link_is_bad = true;
        rig_hotplug();
        assert_spinning(card, 0, 1920, 1080);
        assert_int_equal(rig_report().recoveries, 1);
    }
}

TEST(a_storm_of_events_costs_few_probes_and_no_frame) {
    struct fake_card *card = start(false);
    int probes = card->probes;
    for (int i = 0; i < 2000; i++) {
        display_rescan(rig.display);
        rig_run_ms(1);
    }
    assert_in_range(card->probes - probes, 2, 7);
    assert_int_equal(card->scanout[3].modesets, 0);
    assert_int_equal(rig_report().outputs[0]->stats.missed, 0);
    rig_stop();
}

static void lose_edid(struct fake_card *card) {
    fake_plug(card, 0, 1024, 768, 60);
    card->connectors[0].modes[0].type = 0;
    card->connectors[0].has_edid = false;
}

TEST(a_late_edid_raises_the_mode_and_a_vanished_one_does_not_lower_it) {
    rig_prepare();
    struct fake_card *card = fake_pi4();
    lose_edid(card);
    rig_start();
    assert_spinning(card, 0, 1024, 768);
    fake_plug(card, 0, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(card, 0, 1920, 1080);
    lose_edid(card);
    rig_hotplug();
    rig_hotplug();
    assert_spinning(card, 0, 1920, 1080);
    rig_stop();
}

TEST(one_display_leaving_does_not_disturb_another) {
    struct fake_card *card;
    FOR_BOTH_APIS(card) {
        fake_plug(card, 1, 1280, 1024, 60);
        rig_hotplug();
        assert_spinning(card, 1, 1280, 1024);
        fake_unplug(card, 1);
        rig_hotplug();
        assert_int_equal(card->scanout[3].modesets, 0);
        assert_int_equal(rig_report().outputs[0]->stats.missed, 0);
    }
}

TEST(another_master_is_waited_for_with_the_card_closed) {
    rig_prepare();
    struct fake_card *card = fake_pi4();
    fake_plug(card, 0, 1920, 1080, 60);
    card->has_other_master = true;
    rig_start();
    assert_contains(rig_report().reason, "another program owns the display");
    assert_int_equal(card->open_count, 0);
    assert_resting(2);
    card->has_other_master = false;
    rig_run_ms(2000);
    assert_spinning(card, 0, 1920, 1080);
    rig_stop();
}

TEST(another_terminal_gets_the_card_and_gives_it_back) {
    struct fake_card *card;
    FOR_BOTH_APIS(card) {
        display_leave(rig.display);
        rig_run_ms(100);
        assert_int_equal(card->master, 0);
        assert_int_equal(fake_fb_on(card, 0)->owner, 0);
        assert_resting(0);
        assert_true(display_take_progress(rig.display) && display_take_progress(rig.display));
        display_return(rig.display);
        rig_run_ms(100);
        assert_spinning(card, 0, 1920, 1080);
        assert_int_equal(fake_gpu.starts, 1);
    }
}

TEST(a_card_that_vanishes_is_found_under_its_new_number) {
    struct fake_card *card = start(false);
    fake_remove_card(card);
    rig_run_ms(3000);
    assert_int_equal(rig_report().state, DISPLAY_WAITING);
    assert_resting(0);
    card = fake_vc4(3);
    fake_plug(card, 0, 1920, 1080, 60);
    rig_hotplug();
    assert_spinning(card, 0, 1920, 1080);
    rig_stop();
}

TEST(a_busy_commit_is_tried_again_and_a_wedged_one_gets_a_modeset) {
    struct fake_card *card;
    FOR_BOTH_APIS(card) {
        card->busy_commits = 3;
        rig_run_ms(200);
        assert_spinning(card, 0, 1920, 1080);
        assert_int_equal(card->scanout[3].modesets, 0);
        card->is_wedged = true;
        rig_run_ms(2000);
        assert_spinning(card, 0, 1920, 1080);
        assert_int_equal(rig_report().recoveries, 1);
    }
}

TEST(a_lost_flip_event_is_not_waited_for_for_ever) {
    struct fake_card *card;
    FOR_BOTH_APIS(card) {
        card->lost_events = 1;
        rig_run_ms(2000);
        assert_spinning(card, 0, 1920, 1080);
        assert_int_equal(fake_count_fbs(card), 2);
    }
}

TEST(the_watchdog_starves_when_no_flip_completes) {
    struct fake_card *card = start(false);
    assert_true(display_take_progress(rig.display));
    card->lost_events = 1000;
    rig_run_ms(100);
    display_take_progress(rig.display);
    rig_run_ms(5000);
    assert_false(display_take_progress(rig.display));
    rig_stop();
}

TEST(a_lost_context_is_replaced_while_the_last_frame_stays_up) {
    struct fake_card *card;
    FOR_BOTH_APIS(card) {
        fake_gpu.is_lost = fake_gpu.fails_to_start = true;
        rig_run_ms(1500);
        assert_int_not_equal(fake_fb_on(card, 0)->owner, 0);
        assert_contains(rig_report().reason, "EGL does not start");
        fake_gpu.fails_to_start = false;
        rig_run_ms(2000);
        assert_spinning(card, 0, 1920, 1080);
        assert_int_equal(card->scanout[3].modesets, 0);
    }
}

TEST(short_of_memory_it_steps_down_says_so_and_climbs_back_on_reload) {
    for (int in_kernel = 0; in_kernel < 2; in_kernel++) {
        rig_prepare();
        struct fake_card *card = fake_pi4();
        fake_plug(card, 0, 1920, 1080, 60);
        int *limit = in_kernel ? &card->max_scanout_pixels : &fake_gpu.max_pixels;
        *limit = 1280 * 720;
        rig_start();
        rig_hotplug();
        assert_spinning(card, 0, 1280, 720);
        assert_contains(rig_report().outputs[0]->route.why, "stepped down");
        *limit = 0;
        rig_set("display.mode=auto");
        rig_run_ms(100);
        assert_spinning(card, 0, 1920, 1080);
        rig_stop();
    }
}

TEST(with_no_memory_at_all_it_names_cma_and_keeps_trying) {
    rig_prepare();
    struct fake_card *card = fake_pi4();
    fake_plug(card, 0, 1920, 1080, 60);
    fake_gpu.max_pixels = 1;
    rig_start();
    rig_run_ms(5500);
    assert_contains(rig_report().reason, "cma=");
    assert_in_range(rig.paints, 3, 30);
    fake_gpu.max_pixels = 0;
    rig_run_ms(2000);
    assert_spinning(card, 0, 1920, 1080);
    rig_stop();
}

TEST(a_successor_takes_over_the_picture_and_frees_the_dead_ones_buffers) {
    struct fake_card *card = start(false);
    static void *volatile dead_process;
    dead_process = rig.display; /* still reachable, so that it is not taken for a leak */
    assert_non_null(dead_process);
    fake_gpu = (struct fake_gpu){0};
    fake_hand_over(rig.card_fd);
    fake_now_ns += NS_PER_S;
    rig_start();
    assert_spinning(card, 0, 1920, 1080);
    assert_int_equal(card->scanout[3].modesets, 0);
    assert_int_equal(fake_count_fbs(card), 2);

    /* It may not drop master on that descriptor, so it must close it to yield. */
    display_leave(rig.display);
    assert_int_equal(card->master, 0);
    assert_int_equal(rig.card_fd, -1);
    display_return(rig.display);
    rig_run_ms(100);
    assert_spinning(card, 0, 1920, 1080);
    rig_stop();
}

static struct fake_card *cause_trouble(uint64_t *seed, struct fake_card *card) {
    static const int sizes[][3] = {{1920, 1080, 60}, {1280, 1024, 75}, {800, 480, 50}};
    const int *size = sizes[random_below(seed, COUNT_OF(sizes))];
    int port = random_below(seed, 2), kind = random_below(seed, 16);
    if (kind < 3)
        fake_plug(card, port, size[0], size[1], size[2]);
    else if (kind == 3)
        fake_unplug(card, port);
    else if (kind == 4)
        card->connectors[port].link_is_bad = fake_crtc_of(card, port) >= 0;
    else if (kind == 5)
        card->busy_commits = random_below(seed, 5);
    else if (kind == 6)
        card->lost_events = 1;
    else if (kind == 7)
        fake_gpu.is_lost = true;
    else if (kind == 8)
        display_leave(rig.display);
    else if (kind == 9)
        display_return(rig.display);
    else if (kind == 10)
        card->has_other_master = !card->master && random_below(seed, 2);
    else if (kind == 11)
        fake_gpu.max_pixels = random_below(seed, 2) * random_below(seed, 2000000);
    else if (kind == 12)
        display_set_power(rig.display, random_below(seed, 2));
    else if (kind == 13)
        display_set_activity(rig.display, (enum activity)random_below(seed, 3));
    else if (kind == 14)
        card->is_wedged = true;
    else {
        fake_remove_card(card);
        card = fake_vc4(1 + random_below(seed, 3));
        card->is_atomic = random_below(seed, 2);
        card->is_unpaced = random_below(seed, 2);
        fake_plug(card, port, size[0], size[1], size[2]);
    }
    if (kind < 5 || kind == 15)
        display_rescan(rig.display);
    return card;
}

TEST(any_sequence_of_events_ends_with_every_connected_display_lit) {
    for (uint64_t first_seed = 1; first_seed <= 400; first_seed++) {
        uint64_t seed = first_seed;
        struct fake_card *card = start(first_seed % 2);
        if (first_seed % 3 == 0)
            rig_set("display.max_fps=30");
        for (int step = 0; step < 40; step++) {
            card = cause_trouble(&seed, card);
            rig_run_ms(random_below(&seed, 3) ? random_below(&seed, 30) : random_below(&seed, 900));
        }
        card->has_other_master = card->is_wedged = false;
        card->busy_commits = card->lost_events = fake_gpu.max_pixels = 0;
        display_return(rig.display);
        display_set_power(rig.display, true);
        display_set_activity(rig.display, ACTIVITY_MOVING);
        rig_run_ms(2000);

        int lit = 0;
        for (int port = 0; port < 2; port++) {
            int crtc = fake_crtc_of(card, port);
            if ((crtc >= 0) != (card->connectors[port].connection == DRM_MODE_CONNECTED))
                fail_msg("seed %d: port %d is wrong", (int)first_seed, port);
            if (crtc >= 0)
                assert_spinning(card, port, card->state.mode[crtc].hdisplay,
                                card->state.mode[crtc].vdisplay);
            lit += crtc >= 0;
        }
        int third_buffers = 0;
        for (int i = 0; i < rig_report().output_count; i++)
            third_buffers += rig_report().outputs[i]->draws_ahead;
        assert_int_equal(fake_count_fbs(card), 2 * lit + third_buffers);
        rig_stop();
    }
}
