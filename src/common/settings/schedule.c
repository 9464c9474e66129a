#include "settings/schedule.h"

#include <string.h>

#define QUARTER_HOUR_S 900 /* every zone changes its offset on one of these */
#define LOOK_AHEAD_MINUTES (8 * MINUTES_PER_DAY)

static const char *const day_names[] = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};

int64_t local_minute_at(time_t wall_s) {
    struct tm local;
    localtime_r(&wall_s, &local);
    return ((int64_t)wall_s + local.tm_gmtoff) / 60;
}

static bool names_a_weekday_to_play(const struct schedule *schedule) {
    for (int day = 0; day < 7; day++)
        if (schedule->days[day].range_count > 0)
            return true;
    return false;
}

/* The last date that has hours of its own, or 0. */
static int last_date_to_play(const struct schedule *schedule) {
    int last = 0;
    for (int i = 0; i < schedule->exception_count; i++)
        if (schedule->exceptions[i].hours.range_count > 0)
            last = MAX_OF(last, schedule->exceptions[i].last);
    return last;
}

const struct day_hours *schedule_hours_on_weekday(const struct schedule *schedule, int day) {
    static const struct day_hours all_day = {true, 1, {{0, MINUTES_PER_DAY}}},
                                  off = {.is_set = true};
    if (schedule->days[day].is_set)
        return &schedule->days[day];
    if (schedule->daily.is_set)
        return &schedule->daily;
    return schedule->is_folders &&
                   (names_a_weekday_to_play(schedule) || last_date_to_play(schedule))
               ? &off
               : &all_day;
}

static const struct day_hours *hours_on(const struct schedule *schedule, int date) {
    const struct dated_hours *best = NULL;
    for (int i = 0; i < schedule->exception_count; i++) {
        const struct dated_hours *dated = &schedule->exceptions[i];
        if (date >= dated->first && date <= dated->last &&
            (!best || dated->last - dated->first <= best->last - best->first))
            best = dated;
    }
    return best ? &best->hours : schedule_hours_on_weekday(schedule, date_weekday(date));
}

static bool covers(const struct day_hours *hours, int minute) {
    for (int i = 0; i < hours->range_count; i++)
        if (minute >= hours->ranges[i].start && minute < hours->ranges[i].end)
            return true;
    return false;
}

static bool is_within_dates(const struct schedule *schedule, int date) {
    return date >= schedule->from && (!schedule->until || date <= schedule->until);
}

/* A range that runs past midnight belongs to the date on which it starts. */
bool schedule_is_open(const struct schedule *schedule, int64_t minute) {
    int date = (int)(minute / MINUTES_PER_DAY), of_day = (int)(minute % MINUTES_PER_DAY);
    for (int back = 0; !schedule->has_mistake && back < 2; back++)
        if (is_within_dates(schedule, date - back) &&
            covers(hours_on(schedule, date - back), of_day + back * MINUTES_PER_DAY))
            return true;
    return false;
}

int schedule_overrun_minutes(const struct schedule *schedule) {
    const struct day_hours *hours = hours_on(schedule, schedule->until);
    int minutes = 0;
    for (int i = 0; schedule->until && i < hours->range_count; i++)
        minutes = MAX_OF(minutes, hours->ranges[i].end - MINUTES_PER_DAY);
    return minutes;
}

int schedule_closing_date(const struct schedule *schedule, int64_t minute) {
    int date = (int)(minute / MINUTES_PER_DAY);
    if (is_within_dates(schedule, date) || schedule_is_open(schedule, minute))
        return 0;
    return date < schedule->from ? schedule->from : schedule->until;
}

/* The next minute at which a range starts or ends, or else midnight. */
static int64_t next_boundary(const struct schedule *schedule, int64_t minute) {
    int date = (int)(minute / MINUTES_PER_DAY), of_day = (int)(minute % MINUTES_PER_DAY);
    int next = MINUTES_PER_DAY;
    for (int back = 0; back < 2; back++) {
        const struct day_hours *hours = hours_on(schedule, date - back);
        for (int i = 0; i < 2 * hours->range_count; i++) {
            struct minute_range range = hours->ranges[i / 2];
            int boundary = (i % 2 ? range.end : range.start) - back * MINUTES_PER_DAY;
            next = boundary > of_day ? MIN_OF(next, boundary) : next;
        }
    }
    return minute - of_day + next;
}

/* At least LOOK_AHEAD_MINUTES if there is no change within that time. */
static int minutes_to_change(const struct schedule *schedule, int64_t from) {
    bool now = schedule_is_open(schedule, from);
    int64_t minute = from;
    while (minute - from < LOOK_AHEAD_MINUTES && schedule_is_open(schedule, minute) == now)
        minute = next_boundary(schedule, minute);
    return (int)(minute - from);
}

int64_t schedule_next_change(const struct schedule *schedule, int64_t minute) {
    return minute + minutes_to_change(schedule, minute);
}

static bool names_a_date(const struct schedule *schedule) {
    return schedule->from || schedule->until || schedule->exception_count > 0;
}

struct opening schedule_at(const struct schedule *schedule, time_t wall_s) {
    int64_t minute = local_minute_at(wall_s);
    int ahead = minutes_to_change(schedule, minute);
    struct opening opening = {.is_open = schedule_is_open(schedule, minute)};
    if (ahead >= LOOK_AHEAD_MINUTES && !names_a_date(schedule))
        return opening;
    opening.recheck_s = wall_s - wall_s % 60 + (time_t)ahead * 60;
    if (local_minute_at(opening.recheck_s) != minute + ahead)
        opening.recheck_s =
            MIN_OF(opening.recheck_s, (wall_s / QUARTER_HOUR_S + 1) * QUARTER_HOUR_S);
    return opening;
}

bool schedule_is_always_open(const struct schedule *schedule) {
    return !names_a_date(schedule) && schedule_is_open(schedule, MINUTES_PER_DAY) &&
           minutes_to_change(schedule, MINUTES_PER_DAY) >= LOOK_AHEAD_MINUTES;
}

static bool is_open_on_a_weekday(const struct schedule *schedule) {
    for (int day = 0; day < 7; day++)
        if (schedule_hours_on_weekday(schedule, day)->range_count > 0)
            return true;
    return false;
}

static bool plays_only_on_dates(const struct schedule *schedule) {
    return !is_open_on_a_weekday(schedule) && last_date_to_play(schedule) > 0;
}

bool schedule_is_never_open(const struct schedule *schedule) {
    return !is_open_on_a_weekday(schedule) && !last_date_to_play(schedule);
}

bool schedule_has_dates(const struct schedule *schedule) {
    return schedule->from || schedule->until || plays_only_on_dates(schedule);
}

int schedule_last_date(const struct schedule *schedule) {
    int last = plays_only_on_dates(schedule) ? last_date_to_play(schedule) : 0;
    return last && schedule->until ? MIN_OF(last, schedule->until) : MAX_OF(last, schedule->until);
}

static void append_hours(const struct day_hours *hours, char *out, size_t size) {
    text_append(out, size, "%s", hours->range_count ? "" : " off");
    for (int i = 0; i < hours->range_count; i++) {
        struct minute_range range = hours->ranges[i];
        bool is_first = i == 0;
        while (i + 1 < hours->range_count && hours->ranges[i + 1].start == range.end)
            range.end = hours->ranges[++i].end;
        bool overnight = range.end > MINUTES_PER_DAY;
        int end = range.end - overnight * MINUTES_PER_DAY;
        text_append(out, size, "%s %02d:%02d-%02d:%02d%s", is_first ? "" : ",", range.start / 60,
                    range.start % 60, end / 60, end % 60, overnight ? " (next day)" : "");
    }
}

void schedule_describe_day(const struct schedule *schedule, int day, char *out, size_t size) {
    text_format(out, size, "%s", day_names[day]);
    append_hours(schedule_hours_on_weekday(schedule, day), out, size);
}

static void append_date(const char *lead, int date, char *out, size_t size) {
    char text[DATE_TEXT_SIZE];
    date_format(date, text);
    text_append(out, size, "%s%s%s", out[0] && lead[0] != ' ' ? "; " : "", lead, text);
}

static void append_dates(const struct schedule *schedule, char *out, size_t size) {
    if (schedule->from)
        append_date("from ", schedule->from, out, size);
    if (schedule->until)
        append_date(schedule->from ? " until " : "until ", schedule->until, out, size);
    for (int i = 0; i < schedule->exception_count; i++) {
        const struct dated_hours *dated = &schedule->exceptions[i];
        append_date("", dated->first, out, size);
        if (dated->last != dated->first)
            append_date(" to ", dated->last, out, size);
        append_hours(&dated->hours, out, size);
    }
}

void schedule_describe_dates(const struct schedule *schedule, char *out, size_t size) {
    out[0] = '\0';
    append_dates(schedule, out, size);
}

void schedule_describe(const struct schedule *schedule, char *out, size_t size) {
    text_format(out, size, "%s",
                schedule->has_mistake ? "never, until its settings are corrected" : "");
    for (int day = 0, last = 0; !schedule->has_mistake && day < 7; day = ++last) {
        const struct day_hours *hours = schedule_hours_on_weekday(schedule, day);
        while (last < 6 &&
               !memcmp(hours, schedule_hours_on_weekday(schedule, last + 1), sizeof *hours))
            last++;
        if (hours->range_count == 0)
            continue;
        text_append(out, size, "%s%s%s%s", out[0] ? "; " : "", day_names[day],
                    last > day ? "-" : "", last > day ? day_names[last] : "");
        append_hours(hours, out, size);
    }
    if (!schedule->has_mistake)
        append_dates(schedule, out, size);
    if (!out[0])
        text_format(out, size, "never");
    else if (schedule->is_exclusive && schedule->is_folders && !schedule->has_mistake)
        text_append(out, size, "; exclusive");
}
