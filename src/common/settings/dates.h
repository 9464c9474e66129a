/* Dates and days of the week, as people type them. A date is a count of days from 1970. */
#pragma once

#include "settings/values.h"

#define MINUTES_PER_DAY 1440
#define DATE_TEXT_SIZE 16

/* Its field is an int, which is 0 for an empty text. */
extern const struct value_type value_date;

/* On failure *why says what is wrong with it. */
bool date_read(const char *text, int *date, const char **why);

/* One date, or two with "to", ".." or a dash between them. */
bool date_read_range(const char *text, int *first, int *last, const char **why);

/* Reads a date with an optional time, as in 2027-03-01T10:00, as minutes from 1970. The default
 * time is noon. */
bool date_read_moment(const char *text, int64_t *minute, const char **why);

void date_format(int date, char out[DATE_TEXT_SIZE]);
int date_weekday(int date); /* 0 is Monday */

/* Reads "mon", "Monday to Friday", "sat, sun" or "weekend" as a bit for each day, from Monday.
 * Returns 0 for any other text. */
unsigned weekdays_read(const char *text);
