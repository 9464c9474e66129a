/* Opening hours and time zones, as values. */
#pragma once

#include "settings/values.h"

#define MINUTES_PER_DAY 1440
#define DAY_RANGES_MAX 8
#define TIMEZONE_SIZE 64

/* Minutes from the day's midnight. A range that runs into the next day ends after 1440. */
struct minute_range {
    int start, end;
};

struct day_hours {
    int is_set;
    int range_count;
    struct minute_range ranges[DAY_RANGES_MAX];
};

struct schedule {
    struct day_hours daily;
    struct day_hours days[7];     /* from Monday */
    char timezone[TIMEZONE_SIZE]; /* empty for the system's */
};

extern const struct value_type value_hours, value_timezone;
