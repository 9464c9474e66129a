/* With no argument runs every test; with a name, that one; with --list, names them. */
#include <stdio.h>

#include "base/log.h"
#include "unit.h"

static struct CMUnitTest tests[512];
static size_t test_count;

void unit_register(const char *name, CMUnitTestFunction test) {
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = test};
}

void assert_near(double value, double expected, double tolerance) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%.9g is not within %g of %.9g", value, tolerance, expected);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" lacks \"%s\"", text, part);
}

int random_below(uint64_t *seed, int limit) {
    *seed = *seed * UINT64_C(6364136223846793005) + 1442695040888963407U;
    return (int)((*seed >> 33) % (uint64_t)limit);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--list") == 0) {
        for (size_t i = 0; i < test_count; i++)
            puts(tests[i].name);
        return 0;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    log_start(LEVEL_ERROR);
    return _cmocka_run_group_tests("unit", tests, test_count, NULL, NULL) != 0;
}
