/* When the service manager is told that it may start what is ordered after kmspin. */
#include "daemon/manager_report.h"
#include "fake/manager.h"
#include "rig.h"

struct readiness {
    int frames;
    int64_t after_ms;
};

static struct readiness run_until_ready(enum activity activity, bool is_plugged) {
    rig_prepare();
    struct fake_device *device = fake_pi4();
    if (is_plugged)
        fake_plug(device, 0, 1920, 1080, 60);
    rig_create_display();
    display_set_activity(rig.display, activity);
    static struct daemon daemon;
    daemon.display = rig.display;
    daemon.activity = activity;
    fake_times_told_ready = 0;

    int64_t began_ns = fake_now_ns;
    struct manager_report told = manager_report_create();
    struct readiness readiness = {0};
    for (int ms = 0; ms < 5000; ms++) {
        rig_run_ms(1);
        if (fake_times_told_ready == 0)
            readiness =
                (struct readiness){(int)rig_report().frames, (fake_now_ns - began_ns) / NS_PER_MS};
        manager_report_run(&told, &daemon);
    }
    assert_int_equal(fake_times_told_ready, 1);
    assert_true(manager_report_wake_ns(&told) == NEVER_NS);
    rig_stop();
    return readiness;
}

TEST(a_moving_show_is_ready_at_its_second_frame) {
    assert_int_equal(run_until_ready(ACTIVITY_MOVING, true).frames, 2);
}

TEST(a_still_show_is_ready_at_its_one_frame) {
    struct readiness readiness = run_until_ready(ACTIVITY_STILL, true);
    assert_int_equal(readiness.frames, 1);
    assert_in_range(readiness.after_ms, 0, 200);
}

TEST(with_no_display_it_is_ready_at_once) {
    assert_in_range(run_until_ready(ACTIVITY_MOVING, false).after_ms, 0, 200);
}

TEST(a_slow_import_delays_readiness_by_three_seconds) {
    struct readiness readiness = run_until_ready(ACTIVITY_NOT_READY, true);
    assert_int_equal(readiness.frames, 0);
    assert_in_range(readiness.after_ms, 3000, 3002);
}
