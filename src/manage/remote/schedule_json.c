#include "remote/schedule_json.h"

#include <string.h>

#include "settings/settings.h"
#include "store/ini_editor.h"

#define SECTION "schedule."
#define TIME "([01][0-9]|2[0-3]):[0-5][0-9]"

static const char *const day_keys[] = {"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

void schedule_of_settings(const char *text, bool is_main, struct schedule *schedule) {
    if (!is_main) {
        folder_schedule_read(schedule, text);
        return;
    }
    g_autofree struct settings *settings = g_new0(struct settings, 1);
    settings_apply_text(settings, text, strlen(text), "", NULL);
    *schedule = settings->device.schedule;
}

/* ---- Describing ---- */

static void append_range(GString *text, struct minute_range range) {
    int end = range.end > MINUTES_PER_DAY ? range.end - MINUTES_PER_DAY : range.end;
    g_string_append_printf(text, "%02d:%02d-%02d:%02d", range.start / 60, range.start % 60,
                           end / 60, end % 60);
}

static json_object *describe_hours(const struct day_hours *hours) {
    json_object *list = json_object_new_array();
    for (int i = 0; i < hours->range_count; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_range(text, hours->ranges[i]);
        json_object_array_add(list, json_text(text->str));
    }
    return list;
}

static void set_date(json_object *out, const char *key, int date) {
    char text[DATE_TEXT_SIZE] = "";
    if (date)
        date_format(date, text);
    json_set_text(out, key, text);
}

void schedule_json_describe(const struct schedule *schedule, json_object *out) {
    json_object *days = json_set_array(out, "days"), *dates = json_set_array(out, "dates");
    for (int day = 0; day < 7; day++)
        json_object_array_add(days, describe_hours(schedule_hours_on_weekday(schedule, day)));
    for (int i = 0; i < schedule->exception_count; i++) {
        json_object *row = json_append_object(dates);
        set_date(row, "first", schedule->exceptions[i].first);
        set_date(row, "last", schedule->exceptions[i].last);
        json_object_object_add(row, "hours", describe_hours(&schedule->exceptions[i].hours));
    }
    set_date(out, "from", schedule->from);
    set_date(out, "until", schedule->until);
    json_set_flag(out, "exclusive", schedule->is_exclusive);
}

/* ---- Reading. Each member goes through the parser of the settings, so its rules are the same.
 * ---- */

/* Settings refuse a range such as 12:00-11:00, which could mean two things. With am and pm, every
 * range has one meaning. */
static void append_with_half_day(GString *text, struct minute_range range) {
    for (int i = 0; i < 2; i++) {
        int minute = (i ? range.end : range.start) % MINUTES_PER_DAY;
        g_string_append_printf(text, "%s%d:%02d%s", i ? "-" : "", (minute / 60 + 11) % 12 + 1,
                               minute % 60, minute < MINUTES_PER_DAY / 2 ? "am" : "pm");
    }
}

static char *spell_hours(const struct day_hours *hours,
                         void (*append)(GString *, struct minute_range)) {
    GString *text = g_string_new(hours->range_count ? "" : "off");
    for (int i = 0; i < hours->range_count; i++)
        append(g_string_append(text, i ? ", " : ""), hours->ranges[i]);
    return g_string_free(text, FALSE);
}

static int read_minute(const char *text) {
    return (int)(60 * g_ascii_strtoll(text, NULL, 10) + g_ascii_strtoll(text + 3, NULL, 10));
}

static bool read_hours(struct schedule *schedule, const char *key, json_object *list,
                       struct error *err) {
    struct day_hours hours = {0};
    bool ok = json_object_is_type(list, json_type_array) &&
              json_object_array_length(list) <= DAY_RANGES_MAX;
    for (size_t i = 0; ok && i < json_object_array_length(list); i++) {
        const char *text = json_object_get_string(json_object_array_get_idx(list, i));
        ok = text && g_regex_match_simple("^" TIME "-(" TIME "|24:00)$", text, 0, 0);
        if (ok)
            hours.ranges[hours.range_count++] =
                (struct minute_range){read_minute(text), read_minute(text + 6)};
    }
    if (!ok)
        return error_set(
            err, "the hours of %s must be a list of up to %d ranges, such as [\"09:00-17:00\"]",
            key, DAY_RANGES_MAX);
    g_autofree char *text = spell_hours(&hours, append_with_half_day);
    return schedule_assign(schedule, key, text, false, err);
}

static bool read_json(json_object *body, struct schedule *schedule, struct error *err) {
    for (size_t day = 0; day < 7; day++)
        if (!read_hours(schedule, day_keys[day], json_element(body, "days", day), err))
            return false;
    json_object *row;
    for (size_t i = 0; (row = json_element(body, "dates", i)); i++) {
        g_autofree char *key =
            g_strdup_printf("%s to %s", json_get_text(row, "first"), json_get_text(row, "last"));
        if (!read_hours(schedule, key, json_member(row, "hours"), err))
            return false;
    }
    schedule->is_exclusive = json_get_flag(body, "exclusive");
    return schedule_assign(schedule, "from", json_get_text(body, "from"), false, err) &&
           schedule_assign(schedule, "until", json_get_text(body, "until"), false, err);
}

/* ---- Writing ---- */

static void set_key(char **text, const char *name, const char *value) {
    g_autofree char *old = *text, *key = g_strconcat(SECTION, name, NULL);
    *text = ini_editor_set(old, key, value);
}

static bool is_all_day(const struct day_hours *hours) {
    return hours->range_count == 1 &&
           hours->ranges[0].end - hours->ranges[0].start == MINUTES_PER_DAY;
}

static bool is_same_hours(const struct day_hours *one, const struct day_hours *other) {
    return one->range_count == other->range_count &&
           memcmp(one->ranges, other->ranges, (size_t)one->range_count * sizeof one->ranges[0]) ==
               0;
}

static void set_hours(char **text, const char *name, const struct day_hours *hours) {
    g_autofree char *plain = spell_hours(hours, append_range),
                    *sure = spell_hours(hours, append_with_half_day);
    struct day_hours read;
    bool is_clear = value_parse(&(struct value_rule){.type = &value_hours}, plain, NULL, &read,
                                &(struct error){0}) &&
                    is_same_hours(&read, hours);
    const char *ranges = is_clear ? plain : sure;
    set_key(text, name, is_all_day(hours) ? "on" : ranges);
}

enum part {
    PART_DAYS,
    PART_DATES,
    PART_LIMITS,
    PART_MISTAKES
};

static enum part part_of(const char *name, const char *value) {
    struct schedule *alone = &(struct schedule){0};
    if (!schedule_has_key(name) || !schedule_assign(alone, name, value, false, &(struct error){0}))
        return PART_MISTAKES;
    if (alone->exception_count)
        return PART_DATES;
    bool has_days = alone->daily.is_set;
    for (int day = 0; day < 7; day++)
        has_days |= alone->days[day].is_set;
    return has_days ? PART_DAYS : PART_LIMITS;
}

static void remove_part(char **text, enum part part, bool is_main) {
    g_autoptr(GHashTable) values = ini_editor_values(*text);
    g_autoptr(GList) keys = g_hash_table_get_keys(values);
    for (const GList *key = keys; key; key = key->next) {
        const char *name =
            g_str_has_prefix(key->data, SECTION) ? (char *)key->data + strlen(SECTION) : NULL;
        if (name && !(is_main && strcmp(name, "timezone") == 0) &&
            part_of(name, g_hash_table_lookup(values, key->data)) == part)
            set_key(text, name, "");
    }
}

static void write_limit(char **text, const char *name, int wanted, int present) {
    char date[DATE_TEXT_SIZE] = "";
    if (wanted)
        date_format(wanted, date);
    if (wanted != present)
        set_key(text, name, date);
}

/* Of two keys that cover equally many days, the later key wins. So the dates are written together,
 * in their order. */
static void write_dates(char **text, const struct schedule *wanted, const struct schedule *present,
                        bool is_main) {
    bool is_same = wanted->exception_count == present->exception_count;
    for (int i = 0; is_same && i < wanted->exception_count; i++) {
        const struct dated_hours *one = &wanted->exceptions[i], *other = &present->exceptions[i];
        is_same = one->first == other->first && one->last == other->last &&
                  is_same_hours(&one->hours, &other->hours);
    }
    if (is_same)
        return;
    remove_part(text, PART_DATES, is_main);
    for (int i = 0; i < wanted->exception_count; i++) {
        const struct dated_hours *dated = &wanted->exceptions[i];
        char first[DATE_TEXT_SIZE], last[DATE_TEXT_SIZE];
        date_format(dated->first, first);
        date_format(dated->last, last);
        g_autofree char *range = g_strdup_printf("%s to %s", first, last);
        const char *name = dated->first == dated->last ? first : range;
        set_key(text, name, "");
        set_hours(text, name, &dated->hours);
    }
}

static bool has_days_of(const char *text, const struct schedule *wanted, bool is_main) {
    struct schedule *present = &(struct schedule){0};
    schedule_of_settings(text, is_main, present);
    for (int day = 0; day < 7; day++)
        if (!is_same_hours(&wanted->days[day], schedule_hours_on_weekday(present, day)))
            return false;
    return true;
}

/* All seven days are named, as a day that is left out means one thing in a show and another in the
 * main settings. */
static void write_days(char **text, const struct schedule *wanted, bool is_main) {
    if (!has_days_of(*text, wanted, is_main))
        remove_part(text, PART_DAYS, is_main);
    if (has_days_of(*text, wanted, is_main))
        return;
    for (int day = 0, last = 0; day < 7; day = ++last) {
        while (last < 6 && is_same_hours(&wanted->days[day], &wanted->days[last + 1]))
            last++;
        g_autofree char *run = g_strdup_printf("%s-%s", day_keys[day], day_keys[last]);
        const char *several = last - day == 6 ? "daily" : run;
        set_hours(text, last == day ? day_keys[day] : several, &wanted->days[day]);
    }
}

char *schedule_json_apply(json_object *body, const char *old, bool is_main, struct error *err) {
    struct schedule *wanted = &(struct schedule){0}, *present = &(struct schedule){0};
    if (!read_json(body, wanted, err))
        return NULL;
    char *text = g_strdup(old);
    remove_part(&text, PART_MISTAKES, is_main);
    schedule_of_settings(text, is_main, present);
    /* A last day before the first day is a mistake that neither line shows alone. */
    write_limit(&text, "from", wanted->from, present->has_mistake ? -1 : present->from);
    write_limit(&text, "until", wanted->until, present->has_mistake ? -1 : present->until);
    if (wanted->is_exclusive != present->is_exclusive)
        set_key(&text, "exclusive", wanted->is_exclusive ? "on" : "");
    write_dates(&text, wanted, present, is_main);
    write_days(&text, wanted, is_main);
    return text;
}
