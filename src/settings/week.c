#include "settings/week.h"

#define MINUTES_PER_WEEK (7 * MINUTES_PER_DAY)
#define QUARTER_HOUR_S 900 /* every zone changes its offset on one of these */

static const struct day_hours *hours_on(const struct schedule *schedule, int day) {
    static const struct day_hours all_day = {true, 1, {{0, MINUTES_PER_DAY}}};
    if (schedule->days[day].is_set)
        return &schedule->days[day];
    return schedule->daily.is_set ? &schedule->daily : &all_day;
}

static bool covers(const struct day_hours *hours, int minute) {
    for (int i = 0; i < hours->range_count; i++)
        if (minute >= hours->ranges[i].start && minute < hours->ranges[i].end)
            return true;
    return false;
}

static bool is_open(const struct schedule *schedule, int minute_of_week) {
    int day = minute_of_week / MINUTES_PER_DAY % 7, minute = minute_of_week % MINUTES_PER_DAY;
    return covers(hours_on(schedule, day), minute) ||
           covers(hours_on(schedule, (day + 6) % 7), minute + MINUTES_PER_DAY);
}

/* 0 if it never changes. */
static int minutes_to_change(const struct schedule *schedule, int from) {
    bool now = is_open(schedule, from);
    for (int ahead = 1; ahead < MINUTES_PER_WEEK; ahead++)
        if (is_open(schedule, from + ahead) != now)
            return ahead;
    return 0;
}

struct opening week_at(const struct schedule *schedule, time_t wall_s) {
    struct tm now, then;
    localtime_r(&wall_s, &now);
    int minute = (now.tm_wday + 6) % 7 * MINUTES_PER_DAY + now.tm_hour * 60 + now.tm_min;
    int ahead = minutes_to_change(schedule, minute);
    struct opening opening = {.is_open = is_open(schedule, minute)};
    if (ahead == 0)
        return opening;
    opening.recheck_s = wall_s - now.tm_sec + ahead * 60;
    if (localtime_r(&opening.recheck_s, &then)->tm_gmtoff != now.tm_gmtoff)
        opening.recheck_s =
            MIN_OF(opening.recheck_s, (wall_s / QUARTER_HOUR_S + 1) * QUARTER_HOUR_S);
    return opening;
}

bool week_is_always_open(const struct schedule *schedule) {
    bool any_set = schedule->daily.is_set;
    for (int day = 0; day < 7; day++)
        any_set |= schedule->days[day].is_set;
    return !any_set || (is_open(schedule, 0) && minutes_to_change(schedule, 0) == 0);
}

void week_describe_day(const struct schedule *schedule, int day, char *out, size_t size) {
    const struct day_hours *hours = hours_on(schedule, day);
    text_format(out, size, "%.3s%s", &"MonTueWedThuFriSatSun"[3 * day],
                hours -> range_count ? "" : " off");
    for (int i = 0; i < hours->range_count; i++) {
        struct minute_range range = hours->ranges[i];
        bool overnight = range.end > MINUTES_PER_DAY;
        int end = range.end - overnight * MINUTES_PER_DAY;
        text_append(out, size, "%s %02d:%02d-%02d:%02d%s", i ? "," : "", range.start / 60,
                    range.start % 60, end / 60, end % 60, overnight ? " (next day)" : "");
    }
}
