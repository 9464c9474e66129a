#include "settings/self_contained.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "settings/settings.h"

static void check_path(const char *named, const char *settings_path, struct problems *problems) {
    const char *last = path_name(named);
    if (named[0] == '/' || strncmp(named, "../", 3) == 0 || strstr(named, "/../") ||
        strcmp(last, "..") == 0)
        problems_add(problems, ABOUT(PROBLEM_SETTING, settings_path),
                     "%s would not be on the card; put it in this folder, and name it without "
                     "the folders above",
                     named);
}

void settings_check_self_contained(const char *path, struct problems *problems) {
    struct error ignored;
    size_t size;
    char *text = file_read_text(path, SETTINGS_MAX_BYTES, &size, &ignored);
    if (!text)
        return;
    struct settings settings;
    settings_set_defaults(&settings);
    /* Mistakes in the settings have been reported already. */
    settings_apply_text(&settings, text, size, path_name(path), NULL);
    free(text);

    const struct item_settings *item = &settings.item;
    const char *const paths[] = {
        settings.device.content_path, item->texture.path, item->model, item->environment,
        item->backdrop.path,          item->logo.path,    item->font,  item->shader};
    for (int i = 0; i < COUNT_OF(paths); i++)
        check_path(paths[i], path, problems);
    for (int face = 0; face < FACE_COUNT; face++)
        check_path(item->faces[face].path, path, problems);
}
