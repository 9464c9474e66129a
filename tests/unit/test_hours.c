/* Opening hours against a fake clock, and the TV's standby. */
#include <errno.h>
#include <stdlib.h>

#include "kms/cec.h"
#include "rig.h"
#include "settings/schedule.h"

/* Berlin's rules, spelt out so that the test needs no zone files. */
#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"

static struct settings settings;

static void load(const char *text, const char *zone) {
    struct problems problems = {0};
    settings_set_defaults(&settings);
    settings_apply_text(&settings, text, strlen(text), "k.conf", &problems);
    if (problems.count > 0)
        fail_msg("%s", problems.all[0].text);
    setenv("TZ", zone, 1);
    tzset();
}

static time_t utc(int year, int month, int day, int hour, int minute) {
    return timegm(&(struct tm){.tm_year = year - 1900,
                               .tm_mon = month - 1,
                               .tm_mday = day,
                               .tm_hour = hour,
                               .tm_min = minute});
}

TEST(hours_read_right_however_they_are_written) {
    static const char *const cases[][2] = {
        {"09:00-18:00", "09:00-18:00"},
        {"9:00 - 18:00", "09:00-18:00"},
        {"9-18", "09:00-18:00"},
        {"9am-6pm", "09:00-18:00"},
        {"\"9 AM – 6 P.M.\" # shop", "09:00-18:00"},
        {"9.30—18h15 ; shop", "09:30-18:15"},
        {"0900 to 1800", "09:00-18:00"},
        {"9-5pm", "09:00-17:00"},
        {"1-5pm", "13:00-17:00"},
        {"9am-5", "09:00-17:00"},
        {"12am-12pm", "00:00-12:00"},
        {"noon-midnight", "12:00-24:00"},
        {"9-12, 14-18", "09:00-12:00, 14:00-18:00"},
        {"9-12; 14-18 and 20-24", "09:00-12:00, 14:00-18:00, 20:00-24:00"},
        {"9-12, 1-5pm", "09:00-12:00, 13:00-17:00"},
        {"01:00-05:00", "01:00-05:00"},
        {"7-11", "07:00-11:00"},
        {"22-6", "22:00-06:00 (next day)"},
        {"10:00-02:00", "10:00-02:00 (next day)"},
        {"ON", "00:00-24:00"},
        {"Closed # holiday", "off"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[128];
        text_format(text, sizeof text, "[schedule]\nMonday = %s", cases[i][0]);
        load(text, "UTC");
        schedule_describe_day(&settings.device.schedule, 0, text, sizeof text);
        assert_string_equal(text + strlen("Mon "), cases[i][1]);
    }
}

TEST(unclear_hours_are_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"schedule.daily=9-5", "afternoon or the next morning"},
        {"schedule.daily=9-12,1-5", "morning or the afternoon"},
        {"schedule.daily=9-12 and 2.30-6", "morning or the afternoon"},
        {"schedule.daily=9-12, 6-9", "morning or the afternoon"},
        {"schedule.daily=1-5", "morning or the afternoon"},
        {"schedule.daily=13-13", "same time"},
        {"schedule.daily=9-25", "ranges such as"},
        {"schedule.daily=9:75-18", "ranges such as"},
        {"schedule.daily=9", "ranges such as"},
        {"schedule.daily=13pm-14pm", "ranges such as"},
        {"schedule.timezone=Europe/Berlim", "not a time zone"},
        {"schedule.timezone=../../../etc/passwd", "not a time zone"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct error err;
        settings_set_defaults(&settings);
        assert_false(settings_apply_argument(&settings, cases[i][0], &err));
        assert_contains(err.text, cases[i][1]);
    }
}

TEST(a_night_belongs_to_the_day_on_which_it_starts) {
    load("[schedule]\ndaily = off\nsun = 22:00-02:00", "UTC");
    assert_false(
        schedule_at(&settings.device.schedule, utc(2027, 1, 3, 1, 0)).is_open); /* a Sunday */
    struct opening night = schedule_at(&settings.device.schedule, utc(2027, 1, 4, 1, 59) + 30);
    assert_true(night.is_open && night.recheck_s == utc(2027, 1, 4, 2, 0));
    assert_true(schedule_at(&settings.device.schedule, night.recheck_s).recheck_s ==
                utc(2027, 1, 10, 22, 0));
}

TEST(sleeping_until_each_recheck_is_never_wrong_through_a_year_of_daylight_saving) {
    static const char *const schedules[] = {"9-18", "02:30-04:00", "22:00-02:30"};
    static const int ranges[][2] = {{540, 1080}, {150, 240}, {1320, 150}};
    for (int i = 0; i < COUNT_OF(schedules); i++) {
        char text[64];
        text_format(text, sizeof text, "schedule.daily = %s", schedules[i]);
        load(text, BERLIN);
        struct opening held = {0};
        int wakes = 0;
        for (time_t now = utc(2040, 1, 1, 0, 0); now < utc(2041, 1, 1, 0, 0); now += 600) {
            if (now >= held.recheck_s) {
                held = schedule_at(&settings.device.schedule, now);
                wakes++;
            }
            struct tm wall;
            int minute = localtime_r(&now, &wall)->tm_hour * 60;
            minute += wall.tm_min;
            int inside = (minute >= ranges[i][0]) + (minute < ranges[i][1]);
            assert_int_equal(held.is_open, inside == (ranges[i][0] < ranges[i][1] ? 2 : 1));
        }
        assert_in_range(wakes, 730, 950);
    }
}

/* Returns why it gave up, or an empty text. */
static const char *run_cec(struct cec *cec, const char *connector, int rounds) {
    static struct error err;
    err.text[0] = '\0';
    for (; rounds > 0 && cec_wake_ns(cec) != NEVER_NS; rounds--)
        cec_run(cec, rig_report().device, connector, cec_wake_ns(cec), &err);
    return err.text;
}

static struct cec start_with_a_tv(void) {
    rig_prepare();
    fake_plug(fake_pi4(), 1, 1920, 1080, 60);
    rig_start();
    fake_cec =
        (struct fake_cec){.is_present = true, .has_hotplug = true, .device = 1, .connector = 1};
    return (struct cec){0};
}

TEST(a_tv_is_told_again_until_it_answers_and_so_is_an_adapter_that_udev_has_yet_to_open) {
    struct cec cec = start_with_a_tv();
    fake_cec.open_errno = EACCES;
    cec_request(&cec, false);
    run_cec(&cec, "", 4);
    fake_cec.open_errno = 0;
    fake_cec.unanswered = 50; /* 25 s */
    assert_string_equal(run_cec(&cec, "", 999), "");
    assert_int_equal(fake_cec.heard_count, 1);
    assert_int_equal(fake_cec.open_count, 0);
    rig_stop();
}

TEST(a_tv_that_cannot_be_reached_is_reported) {
    struct cec cec = start_with_a_tv();
    fake_cec.unanswered = 9999;
    cec_request(&cec, false);
    assert_contains(run_cec(&cec, "", 999), "switch CEC on in the TV's menu");
    assert_int_equal(fake_cec.open_count, 0);
    fake_cec.open_errno = EPERM;
    cec_request(&cec, true);
    assert_contains(run_cec(&cec, "", 999), "/dev/cec0: cannot open it");
    assert_true(cec_wake_ns(&cec) == NEVER_NS);
    rig_stop();
}

TEST(a_tv_is_sent_to_standby_and_woken_even_with_its_hotplug_line_down) {
    struct cec cec = start_with_a_tv();
    cec_request(&cec, false);
    run_cec(&cec, "HDMI-A-1", 99);
    assert_false(fake_cec.has_claimed); /* it is another connector's */
    cec_request(&cec, false);
    run_cec(&cec, "", 99);

    fake_cec.has_hotplug = false;
    cec_request(&cec, true);
    run_cec(&cec, "", 1);
    fake_cec.has_hotplug = true;
    run_cec(&cec, "", 99);
    const uint8_t expected[][4] = {{0x40, 0x36}, {0xf0, 0x04}, {0x40, 0x04}, {0x4f, 0x82, 0x20, 0}};
    assert_int_equal(fake_cec.heard_count, COUNT_OF(expected));
    assert_memory_equal(fake_cec.heard, expected, sizeof expected);
    assert_true(cec_wake_ns(&cec) == NEVER_NS);
    rig_stop();
}
