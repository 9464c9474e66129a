/* Choosing a picture: by a command, by a swipe, and with the arrows. */
#include "show_rig.h"
#include "unit.h"

/* The pictures of the first folder are 1 to 3, the model is 4, and the last folder has 5 and 6. */
static struct show_rig *start(const char *settings) {
    static const char *const paths[] = {"card/1/a.png", "card/1/b.png", "card/1/c.png",
                                        "card/2/m.glb", "card/3/a.png", "card/3/z.png"};
    struct show_rig *rig = show_rig_create(settings);
    for (int i = 0; i < COUNT_OF(paths); i++)
        show_rig_write(rig, paths[i], "");
    show_rig_pass(rig, 1);
    return rig;
}

static uint32_t in_front(const struct show_rig *rig) {
    assert_false(rig->screen.is_in_transition);
    return rig->screen.model ? rig->screen.model : rig->screen.leading;
}

static void step_through(const char *settings) {
    struct show_rig *rig = start(settings);
    uint32_t expected = 1;
    for (int step = 0; step < 26; step++) {
        bool is_backward = step >= 13;
        assert_true(show_step_picture(rig->show, is_backward, rig->fake.now_ns));
        show_rig_pass(rig, 2.2);
        expected = (expected + (is_backward ? 4 : 0)) % 6 + 1;
        assert_int_equal(in_front(rig), expected);
    }
    show_rig_destroy(rig);
}

TEST(steps_go_through_every_picture_and_model_and_back) {
    step_through("");
    step_through("object.spin = 0");
    step_through("scene.transition = cut");
    step_through("object.shape = cube\ncontent.seconds = 7");
}

TEST(quick_steps_all_count) {
    struct show_rig *rig = start("");
    for (int step = 0; step < 5; step++) {
        assert_true(show_step_picture(rig->show, false, rig->fake.now_ns));
        show_rig_pass(rig, step % 2 * 0.1);
    }
    show_rig_pass(rig, 4);
    assert_int_equal(in_front(rig), 6);
    show_rig_destroy(rig);
}

TEST(a_name_is_gone_to_and_the_show_goes_on_from_there) {
    struct show_rig *rig = start("");
    static const struct {
        const char *name;
        uint32_t number;
    } cases[] = {{"Z.PNG", 6}, {"2/", 4},           {"c", 3},
                 {"a.png", 1}, {"card/3/a.png", 5}, {"1/b.png", 2}};
    struct error err;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(show_go_to(rig->show, cases[i].name, &err));
        show_rig_pass(rig, 2.2);
        assert_int_equal(in_front(rig), cases[i].number);
    }
    assert_false(show_go_to(rig->show, "bb", &err) || show_go_to(rig->show, "", &err) ||
                 show_go_to(rig->show, "3/b.png", &err));
    show_rig_pass(rig, 6);
    assert_int_equal(in_front(rig), 3);
    show_rig_destroy(rig);
}

TEST(a_box_with_named_sides_is_gone_to_by_its_folder_alone) {
    struct show_rig *rig = start("");
    show_rig_write(rig, "card/4/back.png", "");
    show_rig_write(rig, "card/4/front.png", "");
    show_rig_pass(rig, 2);
    struct error err;
    assert_false(show_go_to(rig->show, "back.png", &err));
    assert_non_null(strstr(err.text, "rename"));
    assert_true(show_go_to(rig->show, "4", &err));
    show_rig_pass(rig, 2.2);
    assert_int_equal(in_front(rig), 8);
    show_rig_destroy(rig);
}

TEST(on_a_wide_screen_the_arrows_keep_their_places_and_hide_no_caption_or_menu) {
    const struct viewport screen = {.width_px = 1920, .height_px = 1080};
    for (int lines = 1; lines < 9; lines += 7) {
        struct layout_needs needs = {
            .text = {.body_lines = lines, .body_em = 20 * lines, .longest_line_em = 20},
            .has_arrows = true};
        for (enum placing placing = 0; placing < PLACING_COUNT; placing++) {
            if (placing == PLACING_BAND_BESIDE)
                continue;
            struct layout layout = layout_for(&needs, placing, &screen);
            struct rect previous = layout.overlays[OVERLAY_PREVIOUS].area,
                        next = layout.overlays[OVERLAY_NEXT].area,
                        text = layout.overlays[OVERLAY_CAPTION].area,
                        menu = layout_picture_rect(&layout, 16, 9, &screen);
            assert_true(rect_contains(previous, 80, 520) && rect_contains(next, 1840, 520));
            assert_true(text.left_px + text.width_px <= next.left_px ||
                        text.top_px >= next.top_px + next.height_px);
            if (placing == PLACING_BAND_BELOW)
                assert_true(menu.left_px + menu.width_px <= next.left_px &&
                            menu.width_px * menu.height_px >= 0.75 * 1920 * 1080);
        }
    }
}

/* Positions are from 0 to 1 across the screen, at half its height. */
static void stroke(struct show_rig *rig, double from, double to, double seconds) {
    show_steer(rig->show, &(struct gesture){GESTURE_GRAB, rig->fake.now_ns, .x = from, .y = 0.5});
    show_rig_pass(rig, seconds);
    show_steer(rig->show,
               &(struct gesture){GESTURE_DRAG, rig->fake.now_ns, .right = (to - from) * 4 / 3});
    show_steer(rig->show, &(struct gesture){GESTURE_RELEASE, .time_ns = rig->fake.now_ns});
    show_rig_pass(rig, 2.2);
}

TEST(a_visitors_choice_stays_for_a_while_and_then_the_show_resumes) {
    struct show_rig *rig = start("input.browse = on");
    stroke(rig, 0.7, 0.4, 0.6);
    int frames = rig->frames;
    show_rig_pass(rig, 13);
    assert_true(in_front(rig) == 2 && rig->frames == frames);
    show_rig_pass(rig, 4);
    assert_int_equal(in_front(rig), 3);
    show_rig_destroy(rig);
}

TEST(the_arrows_step_and_a_model_is_left_only_by_a_flick) {
    struct show_rig *rig = start("input.browse = on");
    stroke(rig, 0.5, 0.5, 0.1);
    assert_int_equal(in_front(rig), 1);
    for (uint32_t number = 2; number <= 4; number++) {
        stroke(rig, 0.94, 0.94, 0.1);
        assert_int_equal(in_front(rig), number);
    }
    stroke(rig, 0.7, 0.4, 1);
    assert_int_equal(in_front(rig), 4);
    stroke(rig, 0.7, 0.4, 0.2);
    assert_int_equal(in_front(rig), 5);
    stroke(rig, 0.06, 0.06, 0.1);
    assert_int_equal(in_front(rig), 4);
    show_rig_destroy(rig);
}

TEST(without_the_setting_a_touch_chooses_nothing) {
    struct show_rig *rig = start("object.pause = 100\ncontent.seconds = 1000");
    stroke(rig, 0.94, 0.94, 0.1);
    stroke(rig, 0.7, 0.4, 0.2);
    show_rig_pass(rig, 10);
    assert_int_equal(in_front(rig), 1);
    show_rig_destroy(rig);
}
