/* The playback engine, against a library that is slow, fails or is killed. */
#include "show_rig.h"
#include "unit.h"

#define STILL "object.spin = 0\n"
#define QUICK "object.spin = -90\nobject.pause = 0\ncontent.seconds = 4\n"

static uint32_t add(struct show_rig *rig, const char *path) {
    return show_rig_write(rig, path, "")->number;
}

static uint32_t front(const struct show_rig *rig) {
    return rig->screen.faces[FACE_FRONT];
}

TEST(a_change_goes_up_only_once_all_of_it_has_loaded) {
    struct show_rig *rig = show_rig_create(STILL);
    uint32_t old = add(rig, "card/b.png");
    show_rig_pass(rig, 1);
    struct fake_file *slow = show_rig_write(rig, "card/a.png", "");
    slow->import_ns = 20 * NS_PER_S;
    show_rig_write(rig, "card/caption.txt", "New");
    show_rig_pass(rig, 19);
    assert_true(front(rig) == old && !rig->screen.caption && show_report(rig->show).is_loading);
    show_rig_pass(rig, 2);
    assert_true(front(rig) == slow->number && rig->screen.caption == fake_text_number("New"));
    assert_false(show_report(rig->show).is_loading);
    show_rig_destroy(rig);
}

TEST(a_still_show_sleeps) {
    struct show_rig *rig = show_rig_create(STILL);
    add(rig, "card/a.png");
    show_rig_pass(rig, 1);
    assert_true(front(rig) && show_wake_ns(rig->show) == NEVER_NS);
    show_rig_destroy(rig);
}

TEST(a_picture_a_model_a_caption_and_a_listing_all_come_back_after_killed_helpers) {
    struct show_rig *rig = show_rig_create(QUICK);
    struct fake_file *files[] = {show_rig_write(rig, "card/a.png", ""),
                                 show_rig_write(rig, "card/b.png", ""),
                                 show_rig_write(rig, "card/m.glb", "")};
    show_rig_write(rig, "card/caption.txt", "Hi");
    rig->fake.cannot_list = rig->fake.is_out_of_memory = true;
    show_rig_pass(rig, 5);
    assert_contains(show_rig_problems(rig), "card: the decoder stopped");
    rig->fake.cannot_list = false;
    show_rig_pass(rig, 20);
    assert_contains(show_rig_problems(rig), "card/m.glb: the decoder stopped");
    rig->fake.is_out_of_memory = false;
    for (int i = 0; i < COUNT_OF(files); i++)
        assert_true(show_rig_comes_to_show(rig, files[i]->number, 60));
    show_rig_pass(rig, 30);
    assert_int_equal(rig->screen.caption, fake_text_number("Hi"));
    assert_string_equal(show_rig_problems(rig), "");
    show_rig_destroy(rig);
}

TEST(a_file_that_kills_every_helper_is_tried_less_and_less_and_holds_nothing_up) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t first = add(rig, "card/1/a.png"), last = add(rig, "card/3/a.png");
    struct fake_file *killer = show_rig_write(rig, "card/2/m.glb", "");
    killer->kills = 1000;
    killer->import_ns = 2 * NS_PER_S;
    show_rig_pass(rig, 10);
    for (int round = 0; round < 100; round++)
        assert_true(show_rig_comes_to_show(rig, first, 4.5) &&
                    show_rig_comes_to_show(rig, last, 4.5));
    assert_in_range(killer->imports, 5, 12);
    show_rig_destroy(rig);
}

TEST(a_damaged_file_is_decoded_once_and_again_when_it_has_been_mended) {
    struct show_rig *rig = show_rig_create(QUICK);
    add(rig, "card/a.png");
    struct fake_file *file = show_rig_write(rig, "card/b.png", "");
    file->state = FILE_DAMAGED;
    show_rig_pass(rig, 1000);
    assert_int_equal(file->imports, 1);
    assert_string_equal(show_rig_problems(rig), "card/b.png: the file is damaged\n");
    assert_true(show_rig_comes_to_show(rig, add(rig, "card/b.png"), 5));
    assert_string_equal(show_rig_problems(rig), "");
    show_rig_destroy(rig);
}

TEST(more_files_than_are_retried_all_come_back_after_a_shortage_of_memory) {
    struct show_rig *rig = show_rig_create(QUICK);
    for (int i = 0; i < 60; i++) {
        char path[32];
        text_format(path, sizeof path, "card/%02d.png", i);
        add(rig, path);
    }
    rig->fake.is_out_of_memory = true;
    show_rig_pass(rig, 600);
    assert_in_range(rig->fake.imports, 60, 250);
    rig->fake.is_out_of_memory = false;
    show_rig_pass(rig, 310);
    for (uint32_t number = 1; number <= 60; number++)
        assert_true(show_rig_comes_to_show(rig, number, 70));
    show_rig_destroy(rig);
}

TEST(a_passing_failure_is_not_forgotten_behind_many_lasting_ones) {
    struct show_rig *rig = show_rig_create(STILL);
    for (int i = 0; i < 30; i++) {
        char path[32];
        text_format(path, sizeof path, "card/%02d.png", i);
        show_rig_write(rig, path, "")->kills = i == 0 ? 1 : 1000;
    }
    show_rig_pass(rig, 3000);
    assert_int_equal(front(rig), 0);
    show_rig_pass(rig, 700);
    assert_int_equal(front(rig), 1);
    show_rig_destroy(rig);
}

TEST(what_is_on_screen_does_not_wait_behind_the_next_item) {
    struct show_rig *rig = show_rig_create("object.spin = -90\nobject.pause = 0.2");
    for (const char *name = "abcdefg"; *name; name++)
        add(rig, (char[]){'c', 'a', 'r', 'd', '/', *name, '\0'});
    struct fake_file *model = show_rig_write(rig, "card/z.glb", "");
    model->import_ns = 200 * NS_PER_S;
    assert_true(show_rig_comes_to_show(rig, 7, 10)); /* the pictures go on taking turns */
    assert_true(show_rig_comes_to_show(rig, add(rig, "card/front.png"), 5));
    assert_true(show_rig_comes_to_show(rig, model->number, 200));
    assert_int_equal(model->imports, 1);
    show_rig_destroy(rig);
}

TEST(new_settings_do_not_wait_for_a_slow_listing) {
    struct show_rig *rig = show_rig_create(STILL);
    add(rig, "card/a.png");
    show_rig_pass(rig, 1);
    rig->fake.listing_ns = 100 * NS_PER_S;
    show_rig_configure(rig, STILL "scene.caption = Soon");
    show_rig_pass(rig, 1);
    assert_int_equal(rig->screen.caption, fake_text_number("Soon"));
    show_rig_destroy(rig);
}

TEST(a_change_lands_though_imports_are_slower_than_the_spin_and_the_copying_goes_on) {
    struct show_rig *rig = show_rig_create("object.spin = -360\nobject.pause = 0");
    add(rig, "card/0.png");
    show_rig_pass(rig, 1);
    rig->fake.import_ns = 3 * NS_PER_S;
    show_rig_write(rig, "card/caption.txt", "Landed");
    for (int i = 0; i < 100; i++) {
        char path[32];
        text_format(path, sizeof path, "card/p%02d.png", i);
        add(rig, path);
        if (i >= 90)
            show_rig_pass(rig, 2.3);
    }
    assert_int_equal(rig->screen.caption, fake_text_number("Landed"));
    show_rig_destroy(rig);
}

TEST(with_no_lit_display_next_and_reload_both_end) {
    struct show_rig *rig = show_rig_create(STILL);
    add(rig, "card/1/a.png");
    uint32_t second = add(rig, "card/2/a.png");
    rig->is_lit = false;
    show_rig_pass(rig, 1);
    assert_true(show_report(rig->show).is_at_start && show_skip(rig->show));
    show_rig_pass(rig, 0);
    show_rig_reload(rig);
    show_rig_pass(rig, 1);
    struct show_report report = show_report(rig->show);
    assert_true(!report.is_loading && !report.is_at_start && front(rig) == second);
    show_rig_destroy(rig);
}

TEST(closing_time_in_a_slide_does_not_hold_up_a_change) {
    struct show_rig *rig = show_rig_create(STILL);
    add(rig, "card/1/a.png");
    add(rig, "card/2/a.png");
    show_rig_pass(rig, 30);
    assert_true(rig->screen.is_in_transition);
    rig->is_lit = false;
    uint32_t fresh = add(rig, "card/2/a.png");
    show_rig_pass(rig, 1);
    assert_true(!show_report(rig->show).is_loading && front(rig) == fresh);
    show_rig_destroy(rig);
}

static void never_the_built_in_picture(struct show_rig *rig) {
    assert_false(show_rig_shows(rig, 0));
}

TEST(a_model_that_the_gpu_refuses_or_cannot_hold_costs_that_item_alone) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t first = add(rig, "card/1/a.png"), last = add(rig, "card/4/m.glb");
    struct fake_file *refused = show_rig_write(rig, "card/2/m.glb", "");
    struct fake_file *big = show_rig_write(rig, "card/3/m.glb", "");
    rig->refused_number = refused->number;
    big->is_too_big = true;
    rig->on_frame = never_the_built_in_picture;
    for (int round = 0; round < 5; round++)
        assert_true(show_rig_comes_to_show(rig, first, 5) && show_rig_comes_to_show(rig, last, 5));
    assert_contains(show_rig_problems(rig), "card/2/m.glb: the GL driver refuses");
    assert_contains(show_rig_problems(rig), "card/3/m.glb: the GPU cannot hold it");
    big->is_too_big = false;
    assert_true(show_rig_comes_to_show(rig, big->number, 100));
    assert_int_equal(refused->imports, 2); /* once more, in the playlist that the other rejoined */
    show_rig_destroy(rig);
}

static void the_refusal_is_listed(struct show_rig *rig) {
    assert_contains(show_rig_problems(rig), "card/3/m.glb: the GL driver refuses");
}

TEST(a_lasting_problem_stays_listed_while_another_file_is_retried) {
    struct show_rig *rig = show_rig_create(QUICK);
    struct fake_file *big = show_rig_write(rig, "card/1/m.glb", "");
    big->is_too_big = true;
    add(rig, "card/2/a.png");
    rig->refused_number = add(rig, "card/3/m.glb");
    assert_true(show_rig_comes_to_show(rig, add(rig, "card/4/a.png"), 10));
    rig->on_frame = the_refusal_is_listed;
    big->is_too_big = false;
    assert_true(show_rig_comes_to_show(rig, big->number, 100));
    show_rig_destroy(rig);
}

TEST(a_skip_goes_on_past_a_model_that_the_gpu_refuses) {
    struct show_rig *rig = show_rig_create("content.seconds = 3000");
    uint32_t first = add(rig, "card/1/a.png");
    rig->refused_number = add(rig, "card/2/m.glb");
    uint32_t last = add(rig, "card/3/m.glb");
    assert_true(show_rig_comes_to_show(rig, first, 5));
    show_rig_pass(rig, 5);
    show_skip(rig->show);
    assert_true(show_rig_comes_to_show(rig, last, 5));
    show_rig_destroy(rig);
}

TEST(a_model_is_imported_once_when_the_gpu_comes_late_and_arrives_with_its_caption) {
    struct show_rig *rig = show_rig_create("scene.caption = Vase");
    struct fake_file *model = show_rig_write(rig, "card/m.glb", "");
    show_set_screens(rig->show, &(struct screens){0});
    show_rig_pass(rig, 10);
    assert_true(model->imports == 0 && !show_report(rig->show).has_picture);
    show_rig_plug(rig, 1920, 1080);
    assert_true(show_rig_comes_to_show(rig, model->number, 1));
    assert_true(model->imports == 1 && rig->screen.caption == fake_text_number("Vase"));
    show_rig_destroy(rig);
}

TEST(the_notice_follows_a_change_of_margin) {
    struct show_rig *rig = show_rig_create(STILL);
    show_set_notice(rig->show, "Mind", "", false);
    show_rig_pass(rig, 1);
    struct screens screens = *show_screens(rig->show);
    screens.viewports[0].margin_percent = 5;
    show_set_screens(rig->show, &screens);
    show_rig_pass(rig, 1);
    assert_int_equal(rig->screen.notice, fake_text_number("Mind"));
    show_rig_destroy(rig);
}

TEST(an_overwritten_picture_keeps_its_last_good_version_but_a_deleted_one_goes) {
    struct show_rig *rig = show_rig_create(STILL);
    uint32_t good = add(rig, "card/a.png");
    show_rig_write(rig, "card/film.mp4", "")->state = FILE_CUT_SHORT;
    show_rig_pass(rig, 1);
    show_rig_write(rig, "card/a.png", "")->state = FILE_CUT_SHORT;
    show_rig_pass(rig, 1);
    assert_int_equal(front(rig), good);
    assert_contains(show_rig_problems(rig), "card/a.png: the file is cut short");
    show_rig_configure(rig, STILL "object.fit = cover"); /* which needs it decoded again */
    show_rig_pass(rig, 1);
    assert_int_equal(front(rig), good);
    show_rig_delete(rig, "card/a.png");
    show_rig_pass(rig, 1);
    assert_int_equal(front(rig), 0);
    show_rig_destroy(rig);
}

TEST(the_last_good_picture_stands_in_for_a_named_file_until_that_is_there) {
    struct show_rig *rig = show_rig_create(STILL "object.texture = /a.png");
    rig->content = (struct content){0};
    uint32_t good = add(rig, "/a.png");
    show_rig_pass(rig, 1);
    show_rig_configure(rig, STILL "object.texture = /b.png");
    show_rig_pass(rig, 1);
    assert_true(front(rig) == good && show_lacks_content(rig->show));
    assert_contains(show_rig_problems(rig), "/b.png: cannot open it");
    assert_true(show_rig_comes_to_show(rig, add(rig, "/b.png"), 1));
    show_rig_pass(rig, 1);
    assert_string_equal(show_rig_problems(rig), "");
    show_rig_destroy(rig);
}

TEST(a_folders_missing_picture_is_not_made_up_for_with_another_items) {
    struct show_rig *rig = show_rig_create(STILL);
    add(rig, "card/1/a.png");
    add(rig, "card/2/a.png");
    show_rig_write(rig, "card/2/kmspin.conf", "object.front = missing.png");
    show_rig_pass(rig, 1);
    show_rig_delete(rig, "card/1/a.png");
    show_rig_pass(rig, 1);
    assert_true(front(rig) == 0 && rig->screen.faces[FACE_BACK] == 2);
    show_rig_destroy(rig);
}

static void visible_faces_keep_their_pictures(struct show_rig *rig) {
    struct screen *before = rig->context;
    for (int face = 0; face < FACE_COUNT; face++)
        if (before->is_visible[face] && rig->screen.is_visible[face])
            assert_int_equal(rig->screen.faces[face], before->faces[face]);
    *before = rig->screen;
}

static void turn_with_damaged_and_slow_pictures(const char *settings) {
    struct show_rig *rig = show_rig_create(settings);
    for (const char *name = "abcdefghijkl"; *name; name++) {
        struct fake_file *file =
            show_rig_write(rig, (char[]){'c', 'a', 'r', 'd', '/', *name, '\0'}, "");
        file->state = *name == 'h' ? FILE_DAMAGED : FILE_WHOLE;
        file->import_ns = *name == 'j' ? 2500 * NS_PER_MS : 0;
    }
    rig->context = &(struct screen){0};
    rig->on_frame = visible_faces_keep_their_pictures;
    show_rig_pass(rig, 30);
    for (int i = 0; i < 3; i++) /* on a later lap, one fewer moves every picture */
        rig->fake.files[i].state = FILE_DAMAGED;
    show_rig_pass(rig, 30);
    assert_contains(show_rig_problems(rig), "card/h: the file is damaged");
    show_rig_destroy(rig);
}

TEST(nothing_in_view_jumps_when_a_later_picture_turns_out_damaged_or_slow) {
    turn_with_damaged_and_slow_pictures("object.spin = -90\nobject.pause = 0");
    turn_with_damaged_and_slow_pictures("object.spin = -180\nobject.pause = 0.5");
}

TEST(the_playlist_waits_for_a_visitor) {
    struct show_rig *rig = show_rig_create(QUICK);
    add(rig, "card/1/a.png");
    uint32_t second = add(rig, "card/2/a.png");
    show_rig_pass(rig, 1);
    show_steer(rig->show, &(struct gesture){.kind = GESTURE_GRAB, .time_ns = rig->fake.now_ns});
    assert_false(show_rig_comes_to_show(rig, second, 20));
    show_steer(rig->show, &(struct gesture){.kind = GESTURE_RELEASE, .time_ns = rig->fake.now_ns});
    assert_true(show_rig_comes_to_show(rig, second, 10));
    show_rig_destroy(rig);
}
