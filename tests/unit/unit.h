/* cmocka, with tests that register themselves: TEST(a_behaviour) { ... } */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <string.h>

#include "base/util.h"

void unit_register(const char *name, CMUnitTestFunction test);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    static void name##_run(void **) {                                                              \
        name();                                                                                    \
    }                                                                                              \
    __attribute__((constructor)) static void name##_register(void) {                               \
        unit_register(#name, name##_run);                                                          \
    }                                                                                              \
    static void name(void)

void assert_near(double value, double expected, double tolerance);
void assert_contains(const char *text, const char *part);

/* From 0 to below limit. The same seed gives the same numbers on every machine. */
int random_below(uint64_t *seed, int limit);
