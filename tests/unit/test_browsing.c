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
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(show_go_to(rig->show, cases[i].name));
        show_rig_pass(rig, 2.2);
        assert_int_equal(in_front(rig), cases[i].number);
    }
    assert_false(show_go_to(rig->show, "bb") || show_go_to(rig->show, "") ||
                 show_go_to(rig->show, "3/b.png"));
    show_rig_pass(rig, 6);
    assert_int_equal(in_front(rig), 3);
    show_rig_destroy(rig);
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
