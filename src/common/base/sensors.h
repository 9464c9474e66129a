/* What the kernel says about heat and throttling, in /sys or else in the folder that the variable
 * KMSPIN_SYSFS names. */
#pragma once

#include "base/util.h"

struct temperature {
    bool is_known;
    double hottest_c; /* of all thermal zones */
    bool is_too_hot;  /* some zone is near the point at which the kernel would shut down */
};

struct temperature sensors_temperature(void);

struct throttling {
    bool is_known;
    char cause[128]; /* empty unless the board is being slowed down now */
    int64_t events;  /* on a PC, how often the processor has slowed itself down since the boot */
};

struct throttling sensors_throttling(void);

/* This process's resident memory. */
int64_t sensors_resident_kb(void);
