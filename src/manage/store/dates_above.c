#include "store/dates_above.h"

#include <glib.h>
#include <string.h>

#include "base/file.h"
#include "base/typed.h"
#include "content/settings_names.h"
#include "settings/settings_text.h"

/* At the top, only "until" counts, as the other keys may be opening hours. */
static bool has_last_day(const char *settings, bool is_top) {
    size_t size;
    g_autofree char *text = file_read_text(settings, SETTINGS_MAX_BYTES, &size, &(struct error){0});
    char dates[SETTINGS_DATES_SIZE];
    if (!text ||
        (is_top ? !settings_text_read_dates(text, size, dates) : !typed_plain_text(text, size)))
        return true;
    g_autofree struct schedule *schedule = g_new(struct schedule, 1);
    folder_schedule_read(schedule, is_top ? dates : text);
    return schedule->has_mistake || schedule_last_date(schedule);
}

struct dates_above dates_above(const char *top, const char *path) {
    char settings[PATH_MAX];
    struct dates_above found = {false,
                                settings_name_find(top, settings) && has_last_day(settings, true)};
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *folder = g_strdup_printf("%s/%.*s", top, (int)(slash - path), path);
        if (!settings_name_find(folder, settings))
            continue;
        found.has_settings = true;
        found.has_last_day |= has_last_day(settings, false);
    }
    return found;
}
