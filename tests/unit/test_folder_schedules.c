/* Folders that play at certain times, while the show runs. */
#include "show_rig.h"
#include "unit.h"

#define SALE "[schedule]\nfrom = 1 Mar 2027\nuntil = 14.3.2027\n"
#define QUICK "object.spin = 0\ncontent.seconds = 4\n"

static void set_clock(struct show_rig *rig, const char *moment) {
    const char *why;
    rig->local_time.is_trusted = true;
    assert_true(date_read_moment(moment, &rig->local_time.minute, &why));
    show_rig_pass(rig, 0);
}

static uint32_t add(struct show_rig *rig, const char *folder, const char *settings) {
    char path[32];
    text_format(path, sizeof path, "card/%s/kmspin.conf", folder);
    show_rig_write(rig, path, settings);
    text_format(path, sizeof path, "card/%s/a.png", folder);
    return show_rig_write(rig, path, "")->number;
}

static void never_empty(struct show_rig *rig) {
    assert_false(rig->screen.is_empty || show_rig_shows(rig, 0));
}

TEST(breakfast_gives_way_to_lunch_with_no_empty_frame) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t breakfast = add(rig, "1", "schedule.daily = 7-11"),
             lunch = add(rig, "2", "schedule.daily = 11-15");
    rig->on_frame = never_empty;
    rig->fake.import_ns = 2 * NS_PER_S;
    set_clock(rig, "2027-03-01T10:59");
    assert_true(show_rig_comes_to_show(rig, breakfast, 3) &&
                !show_rig_comes_to_show(rig, lunch, 20));
    set_clock(rig, "2027-03-01T11:00");
    assert_true(show_rig_comes_to_show(rig, lunch, 3) &&
                !show_rig_comes_to_show(rig, breakfast, 20));
    set_clock(rig, "2027-03-01T08:00"); /* the clock has been put right */
    assert_true(show_rig_comes_to_show(rig, breakfast, 3));
    show_rig_destroy(rig);
}

#define LUNCH "[schedule]\ndaily = 11-15\nexclusive = on"

TEST(an_exclusive_folder_takes_over_while_it_is_due_with_no_empty_frame) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t usual = add(rig, "1", ""), lunch = add(rig, "2", LUNCH), wine = add(rig, "3", LUNCH);
    rig->on_frame = never_empty;
    set_clock(rig, "2027-03-01T10:59");
    assert_true(show_rig_comes_to_show(rig, usual, 3) && !show_rig_comes_to_show(rig, lunch, 20));
    assert_true(show_report(rig->show).is_scheduled); /* so it is never kept as the poster */
    set_clock(rig, "2027-03-01T11:00");
    show_rig_pass(rig, 0.3);
    assert_true(rig->screen.is_in_transition);
    assert_true(show_rig_comes_to_show(rig, lunch, 1) && show_rig_comes_to_show(rig, wine, 5));
    assert_false(show_rig_comes_to_show(rig, usual, 20));
    set_clock(rig, "2027-03-01T15:00");
    assert_true(show_rig_comes_to_show(rig, usual, 2) && !show_rig_comes_to_show(rig, lunch, 20));
    show_rig_destroy(rig);
}

TEST(an_exclusive_folder_takes_nothing_over_if_it_is_broken_or_the_clock_is_in_doubt) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t usual = add(rig, "1", ""), lunch = add(rig, "2", LUNCH);
    rig->on_frame = never_empty;
    assert_true(show_rig_comes_to_show(rig, lunch, 10) && show_rig_comes_to_show(rig, usual, 10));
    show_rig_delete(rig, "card/2/a.png");
    show_rig_write(rig, "card/2/b.png", "")->state = FILE_DAMAGED;
    set_clock(rig, "2027-03-01T12:00");
    show_rig_pass(rig, 10);
    assert_true(show_rig_shows(rig, usual));
    assert_contains(show_rig_problems(rig), "card/2/b.png: the file is damaged");
    show_rig_destroy(rig);
}

TEST(an_offer_goes_the_moment_that_it_expires_whatever_else_is_happening) {
    for (int tenths = 5; tenths < 90; tenths += 3) {
        struct show_rig *rig = show_rig_create(QUICK);
        uint32_t sale = add(rig, "1", SALE), other = add(rig, "2", "");
        fake_file_find(&rig->fake, "card/2/a.png")->import_ns = tenths % 2 ? 20 * NS_PER_S : 0;
        set_clock(rig, "2027-03-14T23:59");
        show_rig_pass(rig, tenths / 10.0);
        set_clock(rig, "2027-03-15T00:00");
        assert_false(rig->screen.is_in_transition || show_rig_comes_to_show(rig, sale, 40));
        assert_true(show_rig_shows(rig, other));
        show_rig_destroy(rig);
    }
}

TEST(the_last_item_goes_too_and_leaves_the_backdrop) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t sale = add(rig, "1", SALE),
             backdrop = show_rig_write(rig, "card/backdrop.png", "")->number;
    show_rig_write(rig, "card/caption.txt", "Half price");
    set_clock(rig, "2027-02-28T23:59");
    assert_false(show_rig_comes_to_show(rig, sale, 10));
    set_clock(rig, "2027-03-01T00:00");
    assert_true(show_rig_comes_to_show(rig, sale, 1));
    set_clock(rig, "2027-03-15T00:00");
    assert_true(rig->screen.is_empty && !rig->screen.caption && rig->screen.backdrop == backdrop);
    assert_true(!show_lacks_content(rig->show) && show_wake_ns(rig->show) == NEVER_NS);
    assert_string_equal(show_rig_problems(rig), "");
    show_rig_destroy(rig);
}

TEST(with_an_untrusted_clock_dates_do_not_play_but_hours_do) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t sale = add(rig, "1", SALE), breakfast = add(rig, "2", "schedule.mon-fri = 7-11");
    set_clock(rig, "2027-03-06T20:00");
    rig->local_time.is_trusted = false;
    assert_false(show_rig_comes_to_show(rig, sale, 20));
    assert_true(show_rig_shows(rig, breakfast));
    assert_contains(show_rig_problems(rig),
                    "card/1: not shown, as it has dates and the clock cannot");
    rig->local_time.is_trusted = true;
    assert_true(show_rig_comes_to_show(rig, sale, 1) &&
                !show_rig_comes_to_show(rig, breakfast, 20));
    assert_string_equal(show_rig_problems(rig), "");
    show_rig_destroy(rig);
}

TEST(an_offer_whose_dates_cannot_be_read_does_not_play) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t sale = add(rig, "1", "[schedule]\nuntil = 03/04/2027");
    set_clock(rig, "2027-01-01");
    assert_false(show_rig_comes_to_show(rig, sale, 10));
    assert_true(rig->screen.is_empty);
    show_rig_destroy(rig);
}

TEST(a_folder_that_is_off_on_every_day_stays_off_with_an_untrusted_clock) {
    struct show_rig *rig = show_rig_create(QUICK);
    uint32_t daily = add(rig, "1", "schedule.daily = off"),
             weekly = add(rig, "2", "[schedule]\nmon-fri = off\nweekend = off"),
             other = add(rig, "3", "schedule.sun = off");
    rig->local_time.is_trusted = false;
    assert_true(show_rig_comes_to_show(rig, other, 3));
    assert_false(show_rig_comes_to_show(rig, daily, 20) || show_rig_comes_to_show(rig, weekly, 20));
    show_rig_destroy(rig);
}

TEST(dates_with_no_time_zone_are_a_problem_only_where_the_system_has_none) {
    for (int lacks_timezone = 0; lacks_timezone < 2; lacks_timezone++) {
        struct show_rig *rig = show_rig_create(QUICK);
        rig->content.lacks_timezone = lacks_timezone;
        add(rig, "1", SALE);
        set_clock(rig, "2027-03-01T10:00");
        show_rig_pass(rig, 3);
        const struct problems *problems = show_problems(rig->show).in_files;
        assert_int_equal(problems->count, lacks_timezone);
        assert_true(!lacks_timezone || problems->all[0].about.code == PROBLEM_TIMEZONE);
        show_rig_destroy(rig);
    }
}
