#include "settings/folder_schedules.h"

#include <stdlib.h>

#include "settings/settings.h"

static void read_schedule(const struct catalog_folder *folder, struct schedule *schedule) {
    folder_schedule_read(schedule, folder->schedule);
    schedule->has_mistake |= folder->is_withheld;
}

static enum folder_state state_of(const struct schedule *schedule, struct local_time time) {
    if (schedule->has_mistake)
        return FOLDER_WITHHELD;
    if (schedule_is_never_open(schedule))
        return FOLDER_OFF;
    if (!time.is_trusted)
        return schedule_has_dates(schedule) ? FOLDER_IN_DOUBT : FOLDER_OPEN;
    if (schedule_is_open(schedule, time.minute))
        return FOLDER_OPEN;
    int last = schedule_last_date(schedule);
    return last && time.minute / MINUTES_PER_DAY > last ? FOLDER_EXPIRED : FOLDER_CLOSED;
}

struct folder_schedules folder_schedules_at(const struct catalog *catalog,
                                            const struct local_time *time) {
    struct folder_schedules schedules = {
        alloc_zeroed((size_t)catalog->folder_count, sizeof *schedules.states),
        alloc_zeroed((size_t)catalog->folder_count, sizeof *schedules.terms),
        .until_minute = INT64_MAX};
    for (int i = 0; time && catalog->scheduled_count > 0 && i < catalog->folder_count; i++) {
        const struct catalog_folder *folder = &catalog->folders[i];
        schedules.from = *time;
        schedules.states[i] = folder->parent < 0 ? FOLDER_OPEN : schedules.states[folder->parent];
        struct folder_terms *terms = &schedules.terms[i];
        if (folder->parent >= 0)
            *terms = schedules.terms[folder->parent];
        if (!folder->schedule)
            continue;
        struct schedule schedule;
        read_schedule(folder, &schedule);
        terms->uses_clock |= !schedule_is_always_open(&schedule);
        /* With no trusted clock, a folder with hours plays all day, and must not take over all day.
         */
        terms->is_exclusive = (terms->is_exclusive || schedule.is_exclusive) &&
                              (time->is_trusted || !terms->uses_clock);
        enum folder_state own = state_of(&schedule, *time);
        schedules.states[i] = MAX_OF(schedules.states[i], own);
        int64_t until = schedule_next_change(&schedule, time->minute);
        schedules.until_minute = MIN_OF(schedules.until_minute, until);
    }
    return schedules;
}

void folder_schedules_clear(struct folder_schedules *schedules) {
    free(schedules->states);
    free(schedules->terms);
    *schedules = (struct folder_schedules){0};
}

void folder_schedules_displace(struct folder_schedules *schedules, int folder_count,
                               bool is_exclusive_playing) {
    for (int i = 0; i < folder_count; i++)
        if (schedules->states[i] <= FOLDER_DISPLACED && !schedules->terms[i].is_exclusive)
            schedules->states[i] = is_exclusive_playing ? FOLDER_DISPLACED : FOLDER_OPEN;
}

bool folder_schedules_are_valid_at(const struct folder_schedules *schedules,
                                   struct local_time time) {
    if (schedules->until_minute == INT64_MAX)
        return true;
    return time.is_trusted == schedules->from.is_trusted &&
           (!time.is_trusted ||
            (time.minute >= schedules->from.minute && time.minute < schedules->until_minute));
}

void folder_schedules_describe(const struct catalog *catalog, int folder, char *out, size_t size) {
    out[0] = '\0';
    for (; folder >= 0; folder = catalog->folders[folder].parent) {
        if (!catalog->folders[folder].schedule)
            continue;
        struct schedule schedule;
        char own[1024];
        read_schedule(&catalog->folders[folder], &schedule);
        schedule_describe(&schedule, own, sizeof own);
        if (schedule.has_mistake) {
            text_format(out, size, "%s", own);
            return;
        }
        text_append(out, size, "%s%s", out[0] ? ", within " : "", own);
    }
    if (!out[0])
        text_format(out, size, "always");
}
