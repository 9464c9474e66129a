#include "settings/hours.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/typed.h"

#define ZONE_FOLDER "/usr/share/zoneinfo"
#define LAST_SMALL_HOUR 5

enum half_day {
    HALF_UNSAID,
    HALF_AM,
    HALF_PM,
};

struct time_of_day {
    int hour, minute;
    enum half_day half;
    bool is_24_hour; /* written so that it can be nothing else, as in 05:00 or 17:00 */
};

static bool take(const char **text, const char *word) {
    *text += strspn(*text, " ");
    size_t length = strlen(word);
    if (strncasecmp(*text, word, length) != 0)
        return false;
    *text += length;
    return true;
}

static bool read_time(const char **text, struct time_of_day *time) {
    *time = (struct time_of_day){.hour = 12, .half = HALF_PM};
    if (take(text, "noon"))
        return true;
    time->half = HALF_AM;
    if (take(text, "midnight"))
        return true;

    const char *at = *text;
    size_t digits = strspn(at, "0123456789");
    if (digits == 0 || digits > 4)
        return false;
    int number = (int)strtol(at, NULL, 10);
    *time = (struct time_of_day){.hour = digits > 2 ? number / 100 : number,
                                 .minute = digits > 2 ? number % 100 : 0};
    time->is_24_hour = at[0] == '0' || time->hour > 12;
    at += digits;
    if (digits <= 2 && *at && strchr(":.hH", *at) && strspn(at + 1, "0123456789") == 2) {
        time->minute = (int)strtol(at + 1, NULL, 10);
        at += 3;
    }
    if (take(&at, "am") || take(&at, "a.m."))
        time->half = HALF_AM;
    else if (take(&at, "pm") || take(&at, "p.m."))
        time->half = HALF_PM;
    else
        take(&at, "h");
    *text = at;
    return time->minute < 60 && time->hour * 60 + time->minute <= MINUTES_PER_DAY &&
           (time->half == HALF_UNSAID || (time->hour >= 1 && time->hour <= 12));
}

static int minutes_of(struct time_of_day time) {
    int hour = time.half == HALF_UNSAID ? time.hour : time.hour % 12 + 12 * (time.half == HALF_PM);
    return hour * 60 + time.minute;
}

/* In "9-5pm" and "1-5pm" alike, the end without am or pm is the one that makes the range short. */
static void share_half_day(struct time_of_day *bare, struct time_of_day said, bool bare_is_start) {
    if (bare->half != HALF_UNSAID || bare->is_24_hour || said.half == HALF_UNSAID)
        return;
    bare->half = HALF_AM;
    int length = (minutes_of(said) - minutes_of(*bare)) * (bare_is_start ? 1 : -1);
    length = (length + MINUTES_PER_DAY) % MINUTES_PER_DAY;
    if (length == 0 || length > MINUTES_PER_DAY / 2)
        bare->half = HALF_PM;
}

static bool is_bare(struct time_of_day time) {
    return time.half == HALF_UNSAID && !time.is_24_hour;
}

/* What the ranges so far say about the next one. */
struct range_context {
    int last_end;
    bool counts_to_24;
};

/* "1-5" could be a night or an afternoon. "6-9" after "9-12" is ambiguous too, because as morning
 * hours it would go back in time. */
static bool could_be_afternoon(struct time_of_day start, struct time_of_day end,
                               struct range_context before) {
    bool goes_back = minutes_of(start) < before.last_end;
    bool is_small_hour = start.hour <= LAST_SMALL_HOUR;
    return is_bare(start) && (is_bare(end) ? is_small_hour || (goes_back && !before.counts_to_24)
                                           : is_small_hour && goes_back);
}

static bool read_range(struct value_input *input, const char **text, struct range_context *context,
                       struct minute_range *range) {
    struct time_of_day start, end;
    if (!read_time(text, &start) || !(take(text, "-") || take(text, "to")) ||
        !read_time(text, &end))
        return false;
    share_half_day(&start, end, true);
    share_half_day(&end, start, false);
    *range = (struct minute_range){minutes_of(start) % MINUTES_PER_DAY, minutes_of(end)};
    if (range->end > range->start && could_be_afternoon(start, end, *context)) {
        input->why = "has a range that could start in the morning or the afternoon (say 13:00, 1pm "
                     "or 01:00)";
        return false;
    }
    context->last_end = range->end;
    context->counts_to_24 |= start.hour > 12 || end.hour > 12;
    if (range->end > range->start)
        return true;
    if (is_bare(end) && start.hour <= 12) {
        input->why = "could end in the afternoon or the next morning (say 17:00, 5pm or 05:00)";
        return false;
    }
    if (range->end == range->start && range->start != 0) {
        input->why = "starts and ends at the same time";
        return false;
    }
    range->end += MINUTES_PER_DAY;
    return true;
}

static bool parse_hours(struct value_input *input, void *field) {
    struct day_hours *day = field;
    /* Between two ranges, a semicolon is not the start of a comment. */
    for (char *c = input->text;
         *c && *c != '#' && (*c != ';' || isdigit(c[1 + strspn(c + 1, " ")])); c++)
        if (*c == ';')
            *c = ',';
    const char *text = typed_token(input->text);
    day->is_set = *text != '\0';
    if (!*text || strcasecmp(text, "off") == 0 || strcasecmp(text, "closed") == 0)
        return true;
    if (strcasecmp(text, "on") == 0 || strcasecmp(text, "open") == 0)
        text = "0-24";
    struct range_context context = {0};
    while (day->range_count < DAY_RANGES_MAX &&
           read_range(input, &text, &context, &day->ranges[day->range_count++])) {
        while (take(&text, ",") || take(&text, "&") || take(&text, "and"))
            continue;
        if (!*text)
            return true;
    }
    return false;
}

/* Appends the entry of the folder at path that is called name in any letter case. */
static bool descend(char path[PATH_MAX], const char *name) {
    DIR *folder = opendir(path);
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));)
        found = entry->d_name[0] != '.' && strcasecmp(entry->d_name, name) == 0 &&
                text_append(path, PATH_MAX, "/%s", entry->d_name);
    if (folder)
        closedir(folder);
    return found;
}

/* The folder also holds tables, such as zone.tab. */
static bool is_zone_file(const char *path) {
    struct stat info;
    char magic[4] = "";
    int fd = file_open_regular(path, &info, &(struct error){0});
    bool is_zone = fd >= 0 && read(fd, magic, sizeof magic) == sizeof magic &&
                   memcmp(magic, "TZif", sizeof magic) == 0;
    file_close(&fd);
    return is_zone;
}

/* The zone is looked up here, as the C library silently treats an unknown zone as UTC. */
static bool parse_timezone(struct value_input *input, void *field) {
    if (!input->text[0])
        return true;
    for (char *c = input->text; (c = strchr(c, ' '));)
        *c = '_';
    char path[PATH_MAX] = ZONE_FOLDER, *rest = NULL;
    input->why = strchr(input->text, '/')
                     ? "is not a time zone in " ZONE_FOLDER
                     : "is not a time zone, which has a region before its city";
    for (char *part = strtok_r(input->text, "/", &rest); part; part = strtok_r(NULL, "/", &rest))
        if (!descend(path, part))
            return false;
    return is_zone_file(path) && text_format(field, TIMEZONE_SIZE, "%s", path + sizeof ZONE_FOLDER);
}

const struct value_type value_hours = {
    sizeof(struct day_hours), true,
    "on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm", parse_hours};
const struct value_type value_timezone = {TIMEZONE_SIZE, false, "a zone such as Europe/Berlin",
                                          parse_timezone};
