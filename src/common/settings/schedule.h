/* When the screen is on, or when a folder plays. No I/O and no clock. */
#pragma once

#include <time.h>

#include "settings/hours.h"

#define SCHEDULE_EXCEPTIONS_MAX 100

struct dated_hours {
    int first, last; /* dates */
    struct day_hours hours;
};

/* A zeroed schedule is always open. The most specific hours win: a date's, then a weekday's, and
 * then the daily hours. */
struct schedule {
    struct day_hours daily;
    struct day_hours days[7]; /* from Monday */
    /* The rank of the key that set each day. A key for fewer days has a higher rank. */
    int day_ranks[7];
    struct dated_hours exceptions[SCHEDULE_EXCEPTIONS_MAX];
    int exception_count;
    int from, until;              /* dates, both included; 0 for none */
    int is_exclusive;             /* while this folder is due, only exclusive folders play */
    char timezone[TIMEZONE_SIZE]; /* empty for the system's */

    /* In a folder's schedule, naming the days on which it plays leaves out the other days. */
    bool is_folders;
    /* A folder with a mistake in its schedule never plays, as it may be an offer that has ended. */
    bool has_mistake;
};

/* The local wall-clock time. */
struct local_time {
    int64_t minute; /* from the start of 1970 */
    bool is_trusted;
};

/* Uses the process's time zone, which must have been set. */
int64_t local_minute_at(time_t wall_s);

/* Whether name is one of the keys that a folder's [schedule] may have, or is meant as one. */
bool schedule_has_key(const char *name);
bool schedule_assign(struct schedule *schedule, const char *name, const char *value,
                     bool is_from_command_line, struct error *err);

/* The hours that apply on that weekday, from 0 for Monday, whichever key has set them. */
const struct day_hours *schedule_hours_on_weekday(const struct schedule *schedule, int day);

bool schedule_is_open(const struct schedule *schedule, int64_t minute);
/* Returns a later minute, before which the result of schedule_is_open() does not change. */
int64_t schedule_next_change(const struct schedule *schedule, int64_t minute);
bool schedule_is_always_open(const struct schedule *schedule);

/* Whether there is no day at all on which it is open, whatever the clock says. */
bool schedule_is_never_open(const struct schedule *schedule);

/* Whether the schedule is limited to certain dates. */
bool schedule_has_dates(const struct schedule *schedule);
/* The last date on which its hours start, or 0 if it has no end. */
int schedule_last_date(const struct schedule *schedule);
/* For how many minutes the hours of the 'until' date run past its midnight. */
int schedule_overrun_minutes(const struct schedule *schedule);
/* The 'from' or 'until' date because of which the schedule is closed at this minute, or 0. */
int schedule_closing_date(const struct schedule *schedule, int64_t minute);

struct opening {
    bool is_open;
    time_t recheck_s; /* nothing changes before this; 0 if nothing ever does */
};

/* A change to or from daylight saving moves the hours with the clock on the wall. */
struct opening schedule_at(const struct schedule *schedule, time_t wall_s);

/* Such as "Fri 09:00-12:00, 22:00-02:00 (next day)". day 0 is Monday. */
void schedule_describe_day(const struct schedule *schedule, int day, char *out, size_t size);

/* Such as "from 2027-03-01; 2027-12-25 off". Empty if it names no date. */
void schedule_describe_dates(const struct schedule *schedule, char *out, size_t size);

/* The whole schedule in one line, such as "Mon-Fri 07:00-11:00; until 2027-03-14". */
void schedule_describe(const struct schedule *schedule, char *out, size_t size);
