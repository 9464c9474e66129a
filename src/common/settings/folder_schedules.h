/* Which folders play at a time, by their own [schedule] and those above them. Pure. */
#pragma once

#include "flat/catalog.h"
#include "settings/schedule.h"

/* A folder has the last of these that applies to it, or to one above it. */
enum folder_state {
    FOLDER_OPEN,
    FOLDER_CLOSED,
    FOLDER_IN_DOUBT, /* it has dates, and the clock cannot be trusted */
    FOLDER_OFF,      /* on every day */
    FOLDER_EXPIRED,
    FOLDER_WITHHELD, /* it may have dates that cannot be obeyed */
};

struct folder_schedules {
    enum folder_state *states; /* for each of the catalog's folders */
    struct local_time from;
    int64_t until_minute; /* when the first of them changes, or may */
};

/* With no time, every folder is open. */
struct folder_schedules folder_schedules_at(const struct catalog *catalog,
                                            const struct local_time *time);
void folder_schedules_clear(struct folder_schedules *schedules);

bool folder_schedules_hold_at(const struct folder_schedules *schedules, struct local_time time);

/* Such as "Mon-Fri 07:00-11:00", or "always". */
void folder_schedules_describe(const struct catalog *catalog, int folder, char *out, size_t size);
