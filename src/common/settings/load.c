#include "settings/load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/advice.h"
#include "base/file.h"
#include "base/log.h"
#include "content/settings_names.h"

/* The current version on an SD card image. It exists once a stick or the page has been used. */
#define DELIVERED "/var/lib/kmspin/remote/deliveries/current"

const char *const default_content_folders[] = {DELIVERED, "/boot/firmware/kmspin", "/srv/kmspin",
                                               NULL};

#define SYSTEM_SETTINGS_FOLDER KMSPIN_SYSCONFDIR "/kmspin"

bool settings_check_arguments(const struct settings_arguments *arguments) {
    struct settings scratch;
    settings_set_defaults(&scratch);
    bool ok = true;
    for (int i = 0; i < arguments->set_count; i++) {
        struct error err;
        if (!settings_apply_argument(&scratch, arguments->sets[i], &err)) {
            log_error("%s", err.text);
            ok = false;
        }
    }
    return ok;
}

static bool apply_file(struct settings *settings, bool must_exist, struct problems *problems) {
    const char *path = settings->path;
    if (strcmp(path, "/dev/null") == 0)
        return true; /* the usual way to ask for no settings */
    size_t size;
    struct error err;
    char *text = file_read_text(path, SETTINGS_MAX_BYTES, &size, &err);
    if (!text && err.code == ENOENT && !must_exist)
        return true;
    if (!text) {
        problems_add(problems, ABOUT(PROBLEM_UNREADABLE_SETTINGS, path), "%s", err.text);
        return false;
    }
    settings_apply_text(settings, text, size, path, problems);
    free(text);
    return true;
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

/* What is shown if the command line names no CONTENT. It is empty for object.texture or the
 * built-in picture. */
static const char *content_by_settings(const struct settings *settings) {
    const struct item_settings *item = &settings->item;
    const char *path = item->model[0] ? item->model : settings->device.content_path;
    for (int i = 0; !path[0] && !item->texture.kind && default_content_folders[i]; i++)
        if (is_folder(default_content_folders[i]))
            path = default_content_folders[i];
    return path;
}

/* Applies the settings at the top of CONTENT. As on an SD card, they may name a model, a texture or
 * another folder to show instead. Any content that the system's settings name is dropped, as
 * CONTENT overrides it. */
static bool apply_own_settings(struct settings *settings, const char *folder,
                               struct problems *problems) {
    memcpy(settings->system_path, settings->path, sizeof settings->path);
    settings_name_find(folder, settings->path);
    settings->item.model[0] = settings->device.content_path[0] = '\0';
    settings->item.texture = (struct picture_setting){0};
    bool ok = apply_file(settings, false, problems);
    settings->names_own_content =
        settings->item.model[0] || settings->device.content_path[0] || settings->item.texture.kind;
    return ok;
}

static bool apply_files(const struct settings_arguments *arguments, struct settings *settings,
                        struct problems *problems) {
    if (arguments->path) {
        text_format(settings->path, sizeof settings->path, "%s", arguments->path);
        return apply_file(settings, true, problems);
    }
    settings_name_find(access(DELIVERED, F_OK) == 0 ? DELIVERED : SYSTEM_SETTINGS_FOLDER,
                       settings->path);
    bool ok = apply_file(settings, false, problems);
    const char *folder = arguments->content;
    if (folder && is_folder(folder) && !file_is_same(folder, content_by_settings(settings)))
        ok &= apply_own_settings(settings, folder, problems);
    return ok;
}

/* An installed system has a zone of its own, and an image has none. */
static bool lacks_timezone(const struct settings *settings) {
    return system_is_image() && !settings->device.schedule.timezone[0];
}

bool settings_load(const struct settings_arguments *arguments, struct settings *settings,
                   struct problems *problems) {
    settings_set_defaults(settings);
    bool ok = apply_files(arguments, settings, problems);
    struct error checked_already;
    for (int i = 0; i < arguments->set_count; i++)
        settings_apply_argument(settings, arguments->sets[i], &checked_already);
    settings_finish(settings);
    const struct schedule *hours = &settings->device.schedule;
    if (lacks_timezone(settings) && !schedule_is_always_open(hours))
        problems_add(problems, ABOUT(PROBLEM_TIMEZONE, settings->path), NO_TIMEZONE);
    return ok;
}

bool settings_load_strictly(const struct settings_arguments *arguments, struct settings *settings) {
    struct problems problems = {0};
    settings_load(arguments, settings, &problems);
    log_problems(&problems);
    bool ok = true;
    for (int i = 0; i < problems.count; i++)
        /* A missing time zone is not a mistake in a line. */
        ok &= problems.all[i].about.code == PROBLEM_TIMEZONE;
    problems_clear(&problems);
    return ok;
}

static enum content_kind kind_of(const char *path, bool is_named_as_model) {
    if (!path[0])
        return CONTENT_NONE;
    if (is_folder(path) || path_is_zip(path) || path_is_pdf(path))
        return CONTENT_FOLDER;
    return is_named_as_model || path_is_model(path) ? CONTENT_MODEL : CONTENT_PICTURE;
}

void settings_find_content(const struct settings_arguments *arguments,
                           const struct settings *settings, struct content *content) {
    const char *path = arguments->content && !settings->names_own_content
                           ? arguments->content
                           : content_by_settings(settings);
    *content = (struct content){.kind = kind_of(path, path == settings->item.model),
                                .lacks_timezone = lacks_timezone(settings)};
    for (int i = 0; default_content_folders[i]; i++)
        content->may_be_empty |= strcmp(path, default_content_folders[i]) == 0;
    text_format(content->path, sizeof content->path, "%s", path);
    text_format(content->main_settings, sizeof content->main_settings, "%s", settings->path);
}

void settings_warn_of_wrong_level(const struct settings_arguments *arguments,
                                  const struct settings *settings) {
    char path[PATH_MAX], above[PATH_MAX];
    if (!settings->system_path[0] || !realpath(arguments->content, path))
        return;
    path_folder(path, above);
    if (name_is(path, SHOW_FOLDER_NAME))
        return;
    text_append(path, sizeof path, "/" SHOW_FOLDER_NAME "/");
    if (access(path, F_OK) == 0)
        log_warn(
            "this folder holds a kmspin folder; to read it as a board does, run: kmspin check %s",
            path);
    else if (name_is(above, SHOW_FOLDER_NAME) &&
             !schedule_is_always_open(&settings->device.schedule))
        log_warn("this folder's schedule was read as opening hours; to see when the folder plays, "
                 "run: kmspin check %s",
                 above);
}
