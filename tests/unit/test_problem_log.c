/* What the owner is told, and when. */
#include "base/clock.h"
#include "daemon/problem_log.h"
#include "unit.h"

static struct problems none, files;
static struct problem_log told;
static uint64_t version;

/* Makes text the only problem, or clears the problems if text is NULL. Returns how many problems
 * the owner is told of. */
static int update(const char *text, bool is_copying, int second) {
    problems_clear(&files);
    if (text)
        problems_add(&files, ABOUT(PROBLEM_UNPLAYABLE, ""), "%s", text);
    struct problem_sources sources = {
        &none, {&none, &files, &files, ++version}, .is_copying = is_copying};
    problem_log_update(&told, &sources, (1 + second) * NS_PER_S);
    return told.content_count;
}

static void forget(void) {
    problem_log_clear(&told);
    told = (struct problem_log){0};
}

TEST(a_long_copy_with_one_unfinished_file_after_another_is_no_problem) {
    for (int second = 0; second < 600; second++) {
        char text[32];
        text_format(text, sizeof text, "%d.jpg is cut short", second / 10);
        assert_int_equal(update(text, true, second), 0);
    }
    assert_int_equal(update(NULL, false, 600), 0);
    assert_int_equal(update("last.jpg is cut short", false, 601), 1);
    forget();
}

TEST(a_lasting_problem_is_told_though_the_writing_never_stops) {
    assert_int_equal(update("a.jpg is damaged", true, 0), 0);
    assert_true(problem_log_wake_ns(&told) == 31 * NS_PER_S);
    assert_int_equal(update("a.jpg is damaged", true, 30), 1);
    assert_string_equal(told.listed.all[0].text, "a.jpg is damaged");
    forget();
}
