/* From the text of a kmspin.conf to the main settings, a folder's, or a folder's schedule. */
#include "settings/settings_text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/path.h"
#include "base/typed.h"
#include "settings/assign.h"
#include "settings/ini_file.h"
#include "settings/keys.h"

#define WORD_SIZE 64

static bool assign(void *target, const struct ini_line *setting, struct error *err) {
    return settings_assign(*(struct assign_target *)target, setting->section, setting->name,
                           setting->value, err);
}

/* ---- Mistakes that may hide a schedule ---- */

/* A year of this century, or three numbers as in 1/12/26. */
static bool has_date(const char *text, const char *end) {
    int joined = 0;
    for (size_t digits; text < end; text += digits + 1) {
        digits = strspn(text, "0123456789");
        joined = digits ? joined + 1 : 0;
        if (joined == 3 || (digits == 4 && strncmp(text, "20", 2) == 0))
            return true;
        if (!text[digits] || !strchr("/.-", text[digits]))
            joined = 0;
    }
    return false;
}

/* As in "expires = 1 Dec 2026". A date in front of the '=' is a day with hours of its own. */
static bool has_date_as_value(const char *line, const char *end) {
    const char *value = line + strcspn(line, "=:");
    return has_date(value < end ? value : line, end);
}

static bool is_schedules(const struct setting_key *key) {
    return key && strcmp(key->section, "schedule") == 0;
}

/* What can be made out of a line with a mistake, whose heading or key may be misspelt or missing.
 */
struct suspect {
    char section[WORD_SIZE], name[WORD_SIZE];
    const struct setting_key *known, *nearest;
    bool is_under_schedule, has_date;
};

static struct suspect suspect_of(const char *heading, const char *line) {
    struct suspect suspect = {.has_date = has_date(line, line + strlen(line))};
    char typed[WORD_SIZE], key[SETTING_NAME_SIZE];
    heading += heading[0] == '[';
    text_format(suspect.section, WORD_SIZE, "%.*s", (int)strcspn(heading, "]"), heading);
    text_format(typed, WORD_SIZE, "%.*s", line[0] == '[' ? 0 : (int)strcspn(line, "=:"), line);
    suspect.known = settings_name_key(suspect.section, typed_trim(typed), key);
    text_format(suspect.section, WORD_SIZE, "%.*s", (int)strcspn(key, ". "), key);
    text_format(suspect.name, WORD_SIZE, "%s", strchr(key, '.') + 1);
    suspect.nearest = setting_key_nearest(suspect.section, suspect.name);
    suspect.is_under_schedule = strcasestr(heading, "sched") || strncasecmp(line, "sched", 5) == 0;
    return suspect;
}

/* A mistake is harmless only if it is plainly about something else. */
static bool may_hide_schedule(const char *heading, const char *line) {
    struct suspect suspect = suspect_of(heading, line);
    if (suspect.is_under_schedule || is_schedules(suspect.nearest))
        return true;
    if (suspect.known || line[0] == '[')
        return false; /* the lines under a bad heading are judged by themselves */
    char word[WORD_SIZE];
    text_format(word, sizeof word, "%.*s", (int)strcspn(suspect.name, " \t"), suspect.name);
    if (suspect.has_date || weekdays_read(word) || is_schedules(setting_key_find("schedule", word)))
        return true;
    return !suspect.nearest && !setting_section_is_known(suspect.section);
}

/* In the main settings, only a first or a last day counts: the other keys are opening hours. */
static bool may_hide_dates(const char *heading, const char *line) {
    struct suspect suspect = suspect_of(heading, line);
    const struct setting_key *key = setting_key_nearest("schedule", suspect.name);
    if (suspect.known && !is_schedules(suspect.known))
        return false;
    if (!suspect.known && has_date_as_value(line, line + strlen(line)))
        return true;
    return strncmp(suspect.name, "until", 5) == 0 || strncmp(suspect.name, "from", 4) == 0 ||
           (key && (strcmp(key->name, "until") == 0 || strcmp(key->name, "from") == 0));
}

static void judge_mistake(void *context, const char *heading, const char *line,
                          enum problem_code *code, struct error *err) {
    const struct assign_target *target = context;
    if (!target->schedule) {
        *code = suspect_of(heading, line).is_under_schedule ? PROBLEM_SCHEDULE : *code;
    } else if (target->device ? may_hide_dates(heading, line) : may_hide_schedule(heading, line)) {
        target->schedule->has_mistake = true;
        *code = PROBLEM_SCHEDULE;
        text_append(err->text, sizeof err->text, WITHHELD_MEANWHILE);
    }
}

/* ---- Reading ---- */

static void apply(struct assign_target target, const char *text, size_t size, const char *path,
                  struct problems *problems) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    target.folder = folder;
    ini_file_read(text, size, path, (struct ini_listener){&target, assign, judge_mistake, false},
                  problems);
}

void settings_apply_text(struct settings *settings, const char *text, size_t size, const char *path,
                         struct problems *problems) {
    apply((struct assign_target){.item = &settings->item, .device = &settings->device}, text, size,
          path, problems);
}

void item_settings_apply_text(struct item_settings *item, const char *text, const char *path,
                              struct problems *problems) {
    struct schedule for_its_mistakes = {.is_folders = true}; /* such as an end before the start */
    apply((struct assign_target){.item = item, .schedule = &for_its_mistakes}, text, strlen(text),
          path, problems);
}

void folder_schedule_read(struct schedule *schedule, const char *text) {
    *schedule = (struct schedule){.is_folders = true};
    /* Mistakes in the text have been reported already. */
    apply((struct assign_target){.schedule = schedule}, text, strlen(text), "", NULL);
}

/* ---- Dates in text that may not be readable ---- */

/* Without its NULs, UTF-16 is near enough to ASCII. The caller frees the text. */
static char *without_nuls(const char *bytes, size_t size) {
    char *text = alloc_zeroed(size + 1, 1), *next = text;
    for (size_t i = 0; i < size; i++)
        if (bytes[i])
            *next++ = bytes[i];
    return text;
}

static bool sets_date(const char *line, const char *word) {
    const char *comment = line + strcspn(line, "#;"), *at = strcasestr(line, word);
    if (!at || at > comment)
        return false;
    at += strlen(word);
    return at[strspn(at, " \t")] == '=' && has_date(at, comment);
}

/* Whether the line's value is a date. A key that resembles one outside [schedule], such as a
 * caption, does not count. */
static bool gives_date(const char *line) {
    const char *comment = line + strcspn(line, "#;"), *equals = strchr(line, '=');
    struct suspect suspect = suspect_of("", line);
    return equals && equals < comment && (!suspect.nearest || is_schedules(suspect.nearest)) &&
           has_date(equals, comment);
}

/* heading is NULL if the text is already known to be settings. */
static bool search_lines(const char *bytes, size_t size, const char *heading) {
    char *text = without_nuls(bytes, size);
    bool is_found = false;
    for (char *unread = text; *unread && !is_found;) {
        char *line = typed_next_line(&unread);
        /* Rich text ends its colour and font tables with ';', which is no comment there. */
        char *table_end = strrchr(line, '}');
        line = table_end && table_end[1] ? table_end + 1 : line;
        is_found = sets_date(line, "until") || sets_date(line, "from") ||
                   (heading ? line[0] != '#' && strcasestr(line, heading) : gives_date(line));
    }
    free(text);
    return is_found;
}

bool settings_text_names_dates(const char *bytes, size_t size) {
    return search_lines(bytes, size, NULL);
}

bool settings_text_has_schedule(const char *bytes, size_t size) {
    return search_lines(bytes, size, "[schedule]");
}

static void append_date(char out[SETTINGS_DATES_SIZE], const char *key, int date) {
    char text[DATE_TEXT_SIZE];
    date_format(date, text);
    if (date)
        text_append(out, SETTINGS_DATES_SIZE, "schedule.%s = %s\n", key, text);
}

/* The content stays for as long as the screen is on, also past the last day's midnight. */
static void append_overrun(char out[SETTINGS_DATES_SIZE], const struct schedule *schedule) {
    char date[DATE_TEXT_SIZE];
    date_format(schedule->until, date);
    int minutes = schedule_overrun_minutes(schedule);
    if (minutes)
        text_append(out, SETTINGS_DATES_SIZE,
                    "[schedule]\ndaily = on\n%s = 00:00-23:59, 23:59-%02d:%02d\n", date,
                    minutes / 60, minutes % 60);
}

bool settings_text_read_dates(const char *bytes, size_t size, char out[SETTINGS_DATES_SIZE]) {
    struct settings *settings = alloc_zeroed(1, sizeof *settings);
    struct schedule verdict = {0};
    struct problems mistakes = {0};
    apply((struct assign_target){&settings->item, &settings->device, &verdict, NULL}, bytes, size,
          "", &mistakes);
    out[0] = '\0';
    append_date(out, "from", settings->device.schedule.from);
    append_date(out, "until", settings->device.schedule.until);
    append_overrun(out, &settings->device.schedule);
    bool is_unreadable =
        mistakes.count > 0 && mistakes.all[0].about.code == PROBLEM_UNREADABLE_SETTINGS;
    problems_clear(&mistakes);
    free(settings);
    return is_unreadable ? !settings_text_names_dates(bytes, size) : !verdict.has_mistake;
}

/* ---- The main settings as a folder's ---- */

struct filter {
    char *text;
    size_t size;
    int line;
};

static bool keep_if_for_item(void *context, const struct ini_line *setting, struct error *) {
    struct filter *filter = context;
    char name[SETTING_NAME_SIZE];
    const struct setting_key *key = settings_name_key(setting->section, setting->name, name);
    if (!key || key->scope != SCOPE_ITEM)
        return true;
    size_t gap = (size_t)(setting->number - filter->line);
    size_t size = filter->size + gap + strlen(name) + strlen(setting->value) + 2;
    filter->text = alloc_resized(filter->text, size, 1);
    memset(filter->text + filter->size, '\n', gap);
    text_format(filter->text + filter->size + gap, size - filter->size - gap, "%s=%s", name,
                setting->value);
    *filter = (struct filter){filter->text, size - 1, setting->number};
    return true;
}

char *settings_text_for_folder(const char *text) {
    struct filter filter = {alloc_zeroed(1, 1), 0, 1};
    ini_file_read(text, strlen(text), "",
                  (struct ini_listener){&filter, keep_if_for_item, NULL, false}, NULL);
    return filter.text;
}
