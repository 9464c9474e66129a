#include "settings/dates.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#define SECONDS_PER_DAY 86400
#define NOT_A_DATE "is not a date"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Returns the index of the name that the next word spells or abbreviates, with three letters or
 * more; or -1. */
static int read_name(const char **text, const char *const *names, int count) {
    size_t length = strspn(*text, LETTERS);
    for (int i = 0; length >= 3 && i < count; i++) {
        if (strncasecmp(*text, names[i], length) == 0) {
            *text += length;
            return i;
        }
    }
    return -1;
}

struct date_part {
    int number, digits; /* digits is 0 for a month's name */
};

static bool read_part(const char **text, struct date_part *part) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    *text += strspn(*text, " .,/-");
    part->digits = (int)strspn(*text, "0123456789");
    if (part->digits == 0) {
        part->number = read_name(text, months, COUNT_OF(months)) + 1;
        return part->number > 0;
    }
    part->number = part->digits <= 4 ? (int)strtol(*text, NULL, 10) : 0;
    *text += part->digits;
    static const char *const endings[] = {"st", "nd", "rd", "th"};
    for (int i = 0; i < COUNT_OF(endings); i++)
        *text += strncasecmp(*text, endings[i], 2) == 0 ? 2 : 0;
    return part->number > 0;
}

static bool make_date(struct date_part year, struct date_part month, struct date_part day,
                      int *date, const char **why) {
    struct tm wanted = {.tm_year = year.number - 1900,
                        .tm_mon = month.number - 1,
                        .tm_mday = day.number},
              real = wanted;
    *date = (int)(timegm(&real) / SECONDS_PER_DAY);
    *why = "is not a day in the calendar";
    return day.digits > 0 && *date > 0 && real.tm_mon == wanted.tm_mon &&
           real.tm_mday == wanted.tm_mday;
}

bool date_read(const char *text, int *date, const char **why) {
    struct date_part parts[3];
    const char *at = text;
    int count = 0;
    while (count < 3 && read_part(&at, &parts[count]))
        count++;
    *why = NOT_A_DATE;
    if (count < 2 || at[strspn(at, " .")])
        return false;
    *why = "needs its year, in full";
    if (count == 2 || (parts[0].digits != 4 && parts[2].digits != 4))
        return false;
    if (parts[0].digits == 4)
        return make_date(parts[0], parts[1], parts[2], date, why);

    /* Every country that writes dates with dots puts the day first. */
    bool has_points = strchr(text, '.'), are_numbers = parts[0].digits && parts[1].digits;
    *why = "is ambiguous, as it could have the day or the month first";
    if (are_numbers && !has_points && parts[0].number != parts[1].number && parts[0].number <= 12 &&
        parts[1].number <= 12)
        return false;
    bool is_month_first = !parts[0].digits || (!has_points && parts[1].number > 12);
    return make_date(parts[2], parts[!is_month_first], parts[is_month_first], date, why);
}

bool date_read_range(const char *text, int *first, int *last, const char **why) {
    static const char *const joins[] = {"..", " to ", "-"};
    if (date_read(text, first, why)) {
        *last = *first;
        return true;
    }
    for (const char *at = text; *at; at++) {
        for (int i = 0; i < COUNT_OF(joins); i++) {
            char before[64];
            const char *ignored;
            text_format(before, sizeof before, "%.*s", (int)(at - text), text);
            if (strncasecmp(at, joins[i], strlen(joins[i])) != 0 ||
                !date_read(before, first, &ignored) || !date_read(at + strlen(joins[i]), last, why))
                continue;
            *why = "ends before it starts";
            return *first <= *last;
        }
    }
    return false;
}

bool date_read_moment(const char *text, int64_t *minute, const char **why) {
    const char *colon = strchr(text, ':'), *time = colon ? colon : text + strlen(text);
    while (colon && time > text && isdigit((unsigned char)time[-1]))
        time--;
    char day[64];
    bool has_t = colon && time > text && toupper((unsigned char)time[-1]) == 'T';
    text_format(day, sizeof day, "%.*s", (int)(time - text) - has_t, text);
    int date;
    if (!date_read(day, &date, why))
        return false;
    struct tm clock = {.tm_hour = 12};
    const char *rest = colon ? strptime(time, "%H:%M", &clock) : "";
    if (rest && *rest)
        rest = strptime(rest, ":%S", &clock);
    *minute = (int64_t)date * MINUTES_PER_DAY + (clock.tm_hour * 60 + clock.tm_min);
    *why = "has a time that is not hours and minutes, from 00:00 to 23:59";
    return rest && !*rest;
}

void date_format(int date, char out[DATE_TEXT_SIZE]) {
    struct tm parts;
    strftime(out, DATE_TEXT_SIZE, "%Y-%m-%d",
             gmtime_r(&(time_t){(time_t)date * SECONDS_PER_DAY}, &parts));
}

int date_weekday(int date) {
    return (date % 7 + 10) % 7; /* 1970 began on a Thursday */
}

static bool skip(const char **text, const char *word) {
    *text += strspn(*text, " ");
    bool is_there = strncasecmp(*text, word, strlen(word)) == 0;
    *text += is_there ? strlen(word) : 0;
    *text += strspn(*text, " ");
    return is_there;
}

unsigned weekdays_read(const char *text) {
    static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};
    if (strcasecmp(text, "weekdays") == 0)
        return 0x1f;
    if (strcasecmp(text, "weekend") == 0 || strcasecmp(text, "weekends") == 0)
        return 0x60;
    unsigned mask = 0;
    do {
        int day = read_name(&text, days, 7), last = day;
        if (skip(&text, "-") || skip(&text, "to") || skip(&text, ".."))
            last = read_name(&text, days, 7);
        if (day < 0 || last < 0)
            return 0;
        for (mask |= 1U << last; day != last; day = (day + 1) % 7)
            mask |= 1U << day;
    } while (skip(&text, ",") || skip(&text, "&") || skip(&text, "+") || skip(&text, "and"));
    return *text ? 0 : mask;
}

static bool parse_date(struct value_input *input, void *field) {
    return !input->text[0] || date_read(input->text, field, &input->why);
}

const struct value_type value_date = {
    sizeof(int), false, "a date such as 2027-03-01, 1.3.2027 or 1 Mar 2027", parse_date};
