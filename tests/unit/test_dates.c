/* Dates and days as people type them, and the schedules that they make. */
#include "settings/settings.h"
#include "unit.h"

TEST(dates_read_right_however_they_are_written) {
    static const char *const texts[] = {"2027-03-14",     "2027/3/14",   "14.3.2027",
                                        "14.03.2027",     "14. 3. 2027", "14/03/2027",
                                        "3/14/2027",      "14 Mar 2027", "14th MARCH 2027",
                                        "March 14, 2027", "14-mar-2027"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        int date;
        const char *why;
        char text[DATE_TEXT_SIZE];
        assert_true(date_read(texts[i], &date, &why));
        date_format(date, text);
        assert_string_equal(text, "2027-03-14");
        assert_int_equal(date_weekday(date), 6);
    }
}

TEST(a_doubtful_date_is_refused_with_its_cause) {
    static const char *const cases[][2] = {{"03/04/2027", "day or the month"},
                                           {"3-4-2027", "day or the month"},
                                           {"1.3.27", "year"},
                                           {"1 Mar", "year"},
                                           {"29.2.2027", "calendar"},
                                           {"2027-13-01", "calendar"},
                                           {"soon", "not a date"},
                                           {"1 Mar 2027 or so", "not a date"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *why;
        assert_false(date_read(cases[i][0], &(int){0}, &why));
        assert_contains(why, cases[i][1]);
    }
}

static bool is_open(const struct schedule *schedule, const char *moment) {
    int64_t minute;
    const char *why;
    assert_true(date_read_moment(moment, &minute, &why));
    return schedule_is_open(schedule, minute);
}

TEST(the_most_specific_hours_win_in_whatever_order_they_stand) {
    static const char text[] =
        "[schedule]\n2027-12-24 = 9-12\n24 Dec 2027 to 1.1.2028 = off\nwed = 9-13\n"
        "Mon - Fri = 9-18\nsat, sun = off\ndaily = 6-22\n";
    static struct settings settings;
    struct problems problems = {0};
    settings_set_defaults(&settings);
    settings_apply_text(&settings, text, strlen(text), "k.conf", &problems);
    assert_int_equal(problems.count, 0);
    static const char *const open[] = {"2027-12-20T17:59", "2027-12-22T12:59", "2027-12-24T11:00",
                                       "2028-01-03T09:00"};
    static const char *const closed[] = {"2027-12-20T18:00", "2027-12-22T13:00", "2027-12-19T12:00",
                                         "2027-12-24T12:00", "2027-12-31T12:00"};
    for (int i = 0; i < COUNT_OF(open); i++)
        assert_true(is_open(&settings.device.schedule, open[i]));
    for (int i = 0; i < COUNT_OF(closed); i++)
        assert_false(is_open(&settings.device.schedule, closed[i]));
}

TEST(a_folder_plays_only_on_the_days_that_it_names_and_finishes_its_last_night) {
    struct schedule schedule;
    folder_schedule_read(&schedule, "[schedule]\nfri-sat = 22-2\nuntil = 2027-03-13");
    assert_true(is_open(&schedule, "2027-03-07T01:59") && is_open(&schedule, "2027-03-14T01:59"));
    assert_false(is_open(&schedule, "2027-03-08T23:00") || is_open(&schedule, "2027-03-14T02:00"));
    assert_false(is_open(&schedule, "2027-03-19T23:00") || is_open(&schedule, "2027-03-20T01:00"));
    folder_schedule_read(&schedule, "[schedule]\nsun = off");
    assert_true(is_open(&schedule, "2027-03-08T23:00") && !schedule_has_dates(&schedule));
    folder_schedule_read(&schedule, "[schedule]\n14 Feb 2027 = on");
    assert_true(is_open(&schedule, "2027-02-14") && schedule_has_dates(&schedule));
    assert_false(is_open(&schedule, "2027-02-15"));
}
