/* From the text of a kmspin.conf to the main settings, a folder's, or a folder's schedule. */
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "settings/assign.h"
#include "settings/ini_file.h"

static bool assign(void *target, const char *section, const char *name, char *value,
                   struct error *err) {
    return settings_assign(*(struct assign_target *)target, section, name, value, err);
}

/* Also under a heading that is misspelt or missing. */
static void note_mistake(void *context, const char *heading, const char *line) {
    const struct assign_target *target = context;
    if (target->schedule &&
        (strcasestr(heading, "sched") || strncasecmp(line, "sched", 5) == 0 ||
         strncasecmp(line, "until", 5) == 0 || strncasecmp(line, "from", 4) == 0))
        target->schedule->has_mistake = true;
}

static void apply(struct assign_target target, const char *text, size_t size, const char *path,
                  struct problems *problems) {
    char folder[PATH_MAX];
    path_folder(path, folder);
    target.folder = folder;
    ini_file_read(text, size, path, (struct ini_listener){&target, assign, note_mistake, false},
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
    struct problems told_already = {0};
    *schedule = (struct schedule){.is_folders = true};
    apply((struct assign_target){.schedule = schedule}, text, strlen(text), "", &told_already);
    problems_clear(&told_already);
}
