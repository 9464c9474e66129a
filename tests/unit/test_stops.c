/* An object that rests on each picture. */
#include "show_rig.h"
#include "unit.h"

/* Their numbers are 1 and up, if they are the first files. Each has a caption, "of" its name. */
static void add_pictures(struct show_rig *rig, const char *folder, int count) {
    for (int i = 0; i < count; i++) {
        char path[32], caption[32];
        text_format(path, sizeof path, "%s/%c.png", folder, 'a' + i);
        text_format(caption, sizeof caption, "of %u", rig->fake.last_number + 1);
        show_rig_write(rig, path, caption);
    }
}

struct rests {
    char pictures[128]; /* a letter for each, from 'a' for 1 */
};

/* Also holds for every frame: no side is bare, and the caption is the leading picture's. */
static void note_rest(struct show_rig *rig) {
    struct rests *rests = rig->context;
    char caption[32], letter = (char)('a' + rig->screen.leading - 1);
    text_format(caption, sizeof caption, "of %u", rig->screen.leading);
    assert_int_equal(rig->screen.caption, fake_text_number(caption));
    assert_false(show_rig_shows(rig, 0));
    size_t count = strlen(rests->pictures);
    if (!show_report(rig->show).is_moving && (!count || rests->pictures[count - 1] != letter))
        text_append(rests->pictures, sizeof rests->pictures, "%c", letter);
}

static const char *rests_within(struct show_rig *rig, double seconds) {
    static struct rests rests;
    rests = (struct rests){0};
    rig->context = &rests;
    rig->on_frame = note_rest;
    show_rig_pass(rig, seconds);
    rig->on_frame = NULL;
    return rests.pictures;
}

TEST(it_rests_on_each_picture_in_order_whichever_way_it_turns) {
    static const char *const settings[] = {"", "object.spin = 60", "object.yaw = 24",
                                           "object.yaw = -24"};
    for (int i = 0; i < COUNT_OF(settings); i++) {
        struct show_rig *rig = show_rig_create(settings[i]);
        add_pictures(rig, "card", 7);
        assert_string_equal(rests_within(rig, 59), "abcdefgabc");
        show_rig_destroy(rig);
    }
}

TEST(a_pinned_picture_keeps_its_stop_and_the_others_take_turns_round_it) {
    struct show_rig *rig = show_rig_create("");
    add_pictures(rig, "card", 5);
    show_rig_write(rig, "card/front.png", "of 6");
    assert_string_equal(rests_within(rig, 59), "fabcfdeafb");
    show_rig_destroy(rig);
}

TEST(while_it_rests_nothing_is_drawn_though_the_next_pictures_load) {
    struct show_rig *rig = show_rig_create("");
    rig->fake.import_ns = 200 * NS_PER_MS;
    add_pictures(rig, "card", 9);
    while (!rig->frames)
        show_rig_pass(rig, 0.01);
    for (int stop = 0; stop < 12; stop++) {
        show_rig_pass(rig, 0.1);
        int frames = rig->frames;
        show_rig_pass(rig, 4.3);
        assert_int_equal(rig->frames, frames);
        show_rig_pass(rig, 1.6);
        assert_in_range(rig->frames - frames, 14, 17);
    }
    show_rig_destroy(rig);
}

TEST(it_waits_for_a_slow_picture_and_skips_only_a_damaged_one) {
    struct show_rig *rig = show_rig_create("");
    add_pictures(rig, "card", 6);
    fake_file_find(&rig->fake, "card/b.png")->import_ns = 20 * NS_PER_S;
    fake_file_find(&rig->fake, "card/f.png")->state = FILE_DAMAGED;
    assert_string_equal(rests_within(rig, 20), "a");
    assert_string_equal(rests_within(rig, 27), "bcdea");
    show_rig_destroy(rig);
}

TEST(an_item_goes_on_with_its_next_picture_at_its_next_visit) {
    struct show_rig *rig = show_rig_create("content.seconds = 14");
    add_pictures(rig, "card/1", 5);
    add_pictures(rig, "card/2", 3);
    assert_string_equal(rests_within(rig, 6 * 14), "abfgcdhfeagh");
    show_rig_destroy(rig);
}

TEST(its_pictures_go_on_while_the_next_item_is_slow) {
    struct show_rig *rig = show_rig_create("content.seconds = 12");
    add_pictures(rig, "card/1", 5);
    struct fake_file *model = show_rig_write(rig, "card/2/m.glb", "");
    model->import_ns = 60 * NS_PER_S;
    assert_string_equal(rests_within(rig, 42), "abcdeab");
    assert_true(show_rig_comes_to_show(rig, model->number, 28));
    show_rig_destroy(rig);
}

TEST(a_change_in_the_folder_leaves_it_at_its_stop) {
    struct show_rig *rig = show_rig_create("");
    add_pictures(rig, "card", 7);
    char seen[64] = "";
    for (int step = 0; step < 20; step++) {
        show_rig_write(rig, "card/z/notes/caption.txt", "");
        show_rig_delete(rig, "card/z/notes/caption.txt");
        for (const char *rest = rests_within(rig, 1.7); *rest; rest++)
            if (!strchr(seen, *rest))
                text_append(seen, sizeof seen, "%c", *rest);
    }
    assert_string_equal(seen, "abcdef");
    show_rig_destroy(rig);
}

TEST(it_waits_for_a_visitor_and_then_faces_the_viewer_again) {
    struct show_rig *rig = show_rig_create("");
    add_pictures(rig, "card", 7);
    show_rig_pass(rig, 1);
    show_steer(rig->show,
               &(struct gesture){.kind = GESTURE_DRAG, .right = 1, .time_ns = rig->fake.now_ns});
    show_rig_pass(rig, 20);
    assert_int_equal(rig->screen.leading, 3);
    show_steer(rig->show, &(struct gesture){.kind = GESTURE_RELEASE, .time_ns = rig->fake.now_ns});
    show_rig_pass(rig, 7.5);
    assert_int_equal(rig->screen.leading, 1);
    assert_string_equal(rests_within(rig, 12), "abc");
    show_rig_destroy(rig);
}

#define LONG_CAPTION                                                                               \
    "of a caption that takes well over the usual pause to read, even for a quick reader"

static struct show_rig *start_with_long_captions(void) {
    struct show_rig *rig = show_rig_create("");
    static const char *const paths[] = {"card/1/a.png", "card/1/b.png", "card/1/c.png",
                                        "card/2/a.png", "card/2/b.png"};
    for (int i = 0; i < COUNT_OF(paths); i++)
        show_rig_write(rig, paths[i], i % 2 ? LONG_CAPTION : "");
    return rig;
}

TEST(a_long_caption_rests_for_longer_and_a_late_start_agrees_with_playing) {
    struct show_rig *played = start_with_long_captions();
    while (!played->frames)
        show_rig_pass(played, 0.01);
    double rested_s[6] = {0};
    for (int step = 1; step < 260; step++) {
        show_rig_pass(played, 0.5);
        if (show_report(played->show).is_moving)
            continue;
        rested_s[played->screen.leading] += step <= 34 ? 0.5 : 0;
        struct show_rig *late = start_with_long_captions();
        late->is_lit = false;
        show_start_from(late->show, show_time_ns(played->show, played->fake.now_ns));
        show_rig_pass(late, 1);
        assert_int_equal(late->screen.leading, played->screen.leading);
        show_rig_destroy(late);
    }
    assert_true(rested_s[1] <= 4.5 && rested_s[2] >= 6.5);
    show_rig_destroy(played);
}
