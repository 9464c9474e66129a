/* Opening hours and time zones, as values. */
#pragma once

#include "settings/dates.h"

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

extern const struct value_type value_hours, value_timezone;
