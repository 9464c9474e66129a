/* What is kept on a GPU that cannot hold all that has been loaded. */
#include "show_rig.h"
#include "unit.h"

static int count_on_gpu(const struct show_rig *rig) {
    int count = 0;
    for (int number = 0; number < FAKE_FILES_MAX; number++)
        count += rig->fake.is_on_gpu[number];
    return count;
}

static struct show_rig *start(const char *settings, int item_mb) {
    struct show_rig *rig = show_rig_create(settings);
    rig->fake.asset_bytes = 10 << 20;
    struct screens screens = *show_screens(rig->show);
    screens.budget.item_mb = item_mb;
    show_set_screens(rig->show, &screens);
    for (int i = 0; i < 12; i++) {
        char path[32];
        text_format(path, sizeof path, "card/%d/%c.png", i / 6, 'a' + i);
        show_rig_write(rig, path, "");
    }
    show_rig_pass(rig, 1);
    return rig;
}

static void check_frame(struct show_rig *rig) {
    int *most = rig->context;
    *most = MAX_OF(*most, count_on_gpu(rig));
    for (int face = 0; face < SIDE_COUNT; face++)
        assert_true(!rig->screen.is_visible[face] || rig->fake.is_on_gpu[rig->screen.faces[face]]);
}

static int most_on_gpu(const char *settings, int item_mb) {
    struct show_rig *rig = start(settings, item_mb);
    int most = 0;
    rig->context = &most;
    rig->on_frame = check_frame;
    show_rig_pass(rig, 100);
    show_rig_destroy(rig);
    return most;
}

TEST(a_small_gpu_holds_each_picture_before_it_is_seen_and_few_others) {
    assert_int_equal(most_on_gpu("", 10), 2);
    assert_int_equal(most_on_gpu("object.spin = 60", 10), 2);
    assert_in_range(most_on_gpu("object.pause = 0", 10), 4, 7); /* two items, with their tops */
}

TEST(a_large_gpu_holds_all_that_has_been_loaded) {
    assert_in_range(most_on_gpu("", 96), 5, 12);
}

TEST(a_picture_that_no_longer_fits_when_its_turn_comes_is_left_out) {
    struct show_rig *rig = start("", 10);
    struct fake_file *third = fake_file_find(&rig->fake, "card/0/c.png");
    assert_true(third->imports == 1 && !rig->fake.is_on_gpu[third->number]);
    third->is_too_big = true;
    assert_false(show_rig_comes_to_show(rig, third->number, 9));
    assert_non_null(strstr(show_rig_problems(rig), "card/0/c.png: the GPU cannot hold it"));
    assert_true(show_rig_comes_to_show(rig, third->number + 1, 20));
    show_rig_destroy(rig);
}
