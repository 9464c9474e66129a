/* The keys of [schedule], whose names may be days, ranges of days, and dates. */
#include <string.h>
#include <strings.h>

#include "base/typed.h"
#include "settings/keys.h"

#define COMMAND_LINE_RANK 8 /* above that of any key in a file */

static bool is_named(const char *name, const char *word) {
    return strcasecmp(name, word) == 0;
}

/* Typographic dashes become ASCII in a key's name, as they do in a value. */
static const char *clean(const char *name, char out[128]) {
    text_format(out, 128, "%s", name);
    return typed_token(out);
}

bool schedule_has_key(const char *name) {
    char copy[128];
    name = clean(name, copy);
    return is_named(name, "daily") || is_named(name, "from") || is_named(name, "until") ||
           is_named(name, "exclusive") || weekdays_read(name) || strpbrk(name, "0123456789");
}

static bool assign_limit(struct schedule *schedule, int *limit, const char *value,
                         struct error *err) {
    int date;
    if (!value_parse(&(struct value_rule){.type = &value_date}, value, NULL, &date, err))
        return false;
    *limit = date;
    if (!schedule->until || schedule->from <= schedule->until)
        return true;
    *limit = 0;
    return error_set(err,
                     "it would end before it starts; write an 'until' that is not before 'from'");
}

static void assign_days(struct schedule *schedule, unsigned days, const struct day_hours *hours,
                        bool is_from_command_line) {
    int rank = 8 - __builtin_popcount(days) + (is_from_command_line ? COMMAND_LINE_RANK : 0);
    for (int day = 0; day < 7; day++) {
        if (days >> day & 1 && rank >= schedule->day_ranks[day] &&
            (hours->is_set || is_from_command_line)) {
            schedule->days[day] = *hours;
            schedule->day_ranks[day] = rank;
        }
    }
}

static bool assign_dates(struct schedule *schedule, const char *name, const struct day_hours *hours,
                         struct error *err) {
    struct dated_hours dated = {.hours = *hours};
    const char *why;
    if (!date_read_range(name, &dated.first, &dated.last, &why))
        return error_set(err, "the date %s; write %s, or two dates with 'to' between them", why,
                         value_date.allowed);
    if (schedule->exception_count == SCHEDULE_EXCEPTIONS_MAX)
        return error_set(err, "over the limit of %d dates; remove those that have passed",
                         SCHEDULE_EXCEPTIONS_MAX);
    if (hours->is_set)
        schedule->exceptions[schedule->exception_count++] = dated;
    return true;
}

static bool assign(struct schedule *schedule, const char *name, const char *value,
                   bool is_from_command_line, struct error *err) {
    if (is_named(name, "from"))
        return assign_limit(schedule, &schedule->from, value, err);
    if (is_named(name, "until"))
        return assign_limit(schedule, &schedule->until, value, err);
    if (is_named(name, "exclusive"))
        return value_parse(&setting_key_find("schedule", name)->rule, value, NULL,
                           &schedule->is_exclusive, err);
    struct day_hours hours;
    if (!value_parse(&(struct value_rule){.type = &value_hours}, value, NULL, &hours, err))
        return false;
    if (is_named(name, "daily"))
        schedule->daily = hours;
    else if (weekdays_read(name))
        assign_days(schedule, weekdays_read(name), &hours, is_from_command_line);
    else
        return assign_dates(schedule, name, &hours, err);
    return true;
}

bool schedule_assign(struct schedule *schedule, const char *name, const char *value,
                     bool is_from_command_line, struct error *err) {
    char copy[128];
    name = clean(name, copy);
    return assign(schedule, name, value, is_from_command_line, err) ||
           error_prefix(err, "schedule.%s", name);
}
