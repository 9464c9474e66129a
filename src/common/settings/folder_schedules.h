/* Works out which folders play at a given time, from their own [schedule] and the schedules of the
 * folders above them. It does no I/O. */
#pragma once

#include "flat/catalog.h"
#include "settings/schedule.h"

/* If several states apply to a folder or to the folders above it, the last in this list wins. */
enum folder_state {
    FOLDER_OPEN,
    FOLDER_DISPLACED, /* it is due, but so is an exclusive folder */
    FOLDER_CLOSED,
    FOLDER_IN_DOUBT, /* it has dates, and the clock cannot be trusted */
    FOLDER_OFF,      /* its schedule is off on every day */
    FOLDER_EXPIRED,
    FOLDER_WITHHELD, /* it may have dates that cannot be obeyed */
};

/* What a folder's schedule says, whatever its state. */
struct folder_terms {
    bool is_exclusive; /* by its own schedule, or by the schedule of a folder above it */
    bool uses_clock;
};

struct folder_schedules {
    enum folder_state *states;  /* for each of the catalog's folders */
    struct folder_terms *terms; /* likewise */
    struct local_time from;
    int64_t until_minute; /* the earliest time at which a state may change */
};

/* With no time, every folder is open. */
struct folder_schedules folder_schedules_at(const struct catalog *catalog,
                                            const struct local_time *time);
void folder_schedules_clear(struct folder_schedules *schedules);

/* If an exclusive folder is playing, this displaces every open folder that is not exclusive. If
 * none is playing, it opens those folders again. Only the caller knows whether a folder that is due
 * has anything to play. */
void folder_schedules_displace(struct folder_schedules *schedules, int folder_count,
                               bool is_exclusive_playing);

/* Whether the states are still valid at this time. */
bool folder_schedules_are_valid_at(const struct folder_schedules *schedules,
                                   struct local_time time);

/* Such as "Mon-Fri 07:00-11:00", or "always". */
void folder_schedules_describe(const struct catalog *catalog, int folder, char *out, size_t size);
