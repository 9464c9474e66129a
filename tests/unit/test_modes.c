/* Choosing a mode from a list. Real monitors' lists are tested in the guest. */
#include "fake/fake.h"
#include "kms/mode.h"
#include "unit.h"

#define PREFERRED DRM_MODE_TYPE_PREFERRED
#define MODES(...)                                                                                 \
    (struct kms_connector) {                                                                       \
        .modes = (drmModeModeInfo[]){__VA_ARGS__},                                                 \
        .mode_count = COUNT_OF(((drmModeModeInfo[]){__VA_ARGS__}))                                 \
    }

static drmModeModeInfo interlaced(int width, int height, double hz, uint32_t type) {
    drmModeModeInfo mode = fake_mode(width, height, hz / 2, type);
    mode.flags = DRM_MODE_FLAG_INTERLACE;
    return mode;
}

static bool assert_chosen(struct kms_connector connector, struct mode_config config,
                          const char *name) {
    struct mode_choice choice =
        mode_choose(&connector, &config, (struct mode_limits){8192, 8192, INT_MAX});
    char chosen[MODE_NAME_SIZE];
    mode_name(choice.mode, chosen);
    assert_string_equal(chosen, name);
    return choice.lacks_configured_mode;
}

static const struct mode_config automatic;

TEST(auto_prefers_1080p60_to_4k) {
    for (int hz = 30; hz <= 60; hz += 30)
        assert_chosen(MODES(fake_mode(3840, 2160, hz, PREFERRED), fake_mode(4096, 2160, 60, 0),
                            fake_mode(2560, 1440, 120, 0), fake_mode(1920, 1200, 60, 0),
                            fake_mode(1920, 1080, 50, 0), fake_mode(1920, 1080, 60, 0)),
                      automatic, "1920x1080@60");
}

TEST(auto_prefers_progressive) {
    assert_chosen(MODES(interlaced(1920, 1080, 50, PREFERRED), fake_mode(1920, 1080, 24, 0),
                        fake_mode(1280, 720, 50, 0)),
                  automatic, "1280x720@50");
}

TEST(auto_keeps_a_small_panels_own_size) {
    assert_chosen(MODES(fake_mode(800, 480, 60, PREFERRED), fake_mode(1920, 1080, 60, 0)),
                  automatic, "800x480@60");
}

TEST(auto_takes_a_slow_mode_over_one_of_the_wrong_shape) {
    assert_chosen(MODES(fake_mode(3840, 2160, 30, PREFERRED), fake_mode(640, 480, 60, 0)),
                  automatic, "3840x2160@30");
}

TEST(the_kernel_command_line_wins_over_auto_but_not_over_the_settings) {
    struct kms_connector tv = MODES(fake_mode(1920, 1080, 60, PREFERRED),
                                    fake_mode(3840, 2160, 30, DRM_MODE_TYPE_USERDEF));
    assert_chosen(tv, automatic, "3840x2160@30");
    assert_chosen(tv, (struct mode_config){1920, 1080, 0}, "1920x1080@60");
}

TEST(a_requested_rate_tells_twins_apart) {
    struct kms_connector tv = MODES(interlaced(1920, 1080, 60, 0), fake_mode(1920, 1080, 59.94, 0),
                                    fake_mode(1920, 1080, 60, 0), fake_mode(1920, 1080, 143.6, 0));
    assert_chosen(tv, (struct mode_config){1920, 1080, 60}, "1920x1080@60");
    assert_chosen(tv, (struct mode_config){1920, 1080, 59.94}, "1920x1080@59.94");
    assert_false(assert_chosen(tv, (struct mode_config){1920, 1080, 144}, "1920x1080@143.6"));
    assert_true(assert_chosen(tv, (struct mode_config){1920, 1080, 50}, "1920x1080@60"));
    assert_true(assert_chosen(tv, (struct mode_config){800, 600, 0}, "1920x1080@60"));
}

TEST(a_panel_with_no_timings_counts_as_60_hz) {
    drmModeModeInfo spi = {.clock = 1, .hdisplay = 320, .htotal = 320, .vtotal = 240};
    assert_near(mode_refresh_hz(&spi), 60, 0);
    drmModeModeInfo tiny = {.clock = 1, .hdisplay = 16, .htotal = 16, .vtotal = 16};
    assert_near(mode_refresh_hz(&tiny), 60, 0);
}
