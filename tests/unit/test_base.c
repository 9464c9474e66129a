/* Text, logging, scene time and mipmaps. */
#include "base/clock.h"
#include "base/log.h"
#include "base/path.h"
#include "flat/picture.h"
#include "scene/stops.h"
#include "unit.h"

TEST(text_keeps_its_scripts_and_loses_its_control_characters) {
    char text[] = "é日😀\n\033[2J\xff\xc0\x80\xed\xa0\x80\xc2\x9b\xe6";
    text_make_printable(text);
    assert_string_equal(text, "é日😀??[2J?????????");
}

TEST(a_repeating_message_gets_a_burst_and_then_one_a_minute) {
    struct log_limit limit = {0};
    int logged = 0;
    for (int64_t ms = 1; ms < 630000; ms += 16)
        logged += log_limited(&limit, ms * NS_PER_MS, LEVEL_DEBUG, "again");
    assert_int_equal(logged, LOG_BURST + 10);
    assert_true(limit.skipped > 1000);
}

TEST(the_spin_on_day_400_steps_as_evenly_as_in_the_first_second) {
    struct look look = {.yaw_deg = 10, .spin_deg_per_s = -17.3};
    int64_t day_400_ns = NS_PER_S * 86400 * 400, frame_ns = 16666667;
    assert_near(look_yaw_deg(&look, day_400_ns), 10, 1e-6); /* 1,660,800 whole turns */
    for (int64_t at_ns = day_400_ns; at_ns < day_400_ns + 30 * NS_PER_S; at_ns += frame_ns) {
        double step = look_yaw_deg(&look, at_ns + frame_ns) - look_yaw_deg(&look, at_ns);
        assert_near(remainder(step, 360), -17.3 * (double)frame_ns / 1e9, 1e-6);
    }
}

TEST(halving_averages_each_channel_and_copes_with_one_row) {
    uint8_t pixels[] = {0, 10, 255, 255, 1, 20, 255, 0, 2, 30, 255, 0, 4, 41, 255, 0}, out[8];
    picture_halve(&(struct image){2, 2, pixels}, out);
    assert_memory_equal(out, ((uint8_t[]){2, 25, 255, 64}), 4);
    assert_int_equal(picture_halve(&(struct image){4, 1, pixels}, out).width_px, 2);
    assert_memory_equal(out, ((uint8_t[]){1, 15, 255, 128, 3, 35, 255, 0}), 8);
}

TEST(an_extension_is_not_found_inside_another) {
    const char *list = "GL_A_npot_2D GL_B GL_A_depth24";
    assert_true(text_has_word(list, "GL_A_npot_2D") && text_has_word(list, "GL_B"));
    assert_true(text_has_word(list, "GL_A_depth24"));
    assert_false(text_has_word(list, "GL_A_npot") || text_has_word(list, "A_depth24"));
    assert_false(text_has_word(NULL, "GL_B"));
}

TEST(an_extension_matches_only_a_whole_word_of_the_list) {
    const char *list = ".mp4 .mp .woff2";
    assert_true(path_has_extension("a.mp4", list));
    assert_true(path_has_extension("a.b.MP", list));
    assert_true(path_has_extension("a.woff2", list));
    assert_false(path_has_extension("a.woff", list));
    assert_false(path_has_extension("a.mp45", list));
    assert_false(path_has_extension("a.mp4 ", list));
    assert_false(path_has_extension("a.", list));
    assert_false(path_has_extension("a.mp4/b", list));
}
