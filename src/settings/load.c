#include "settings/load.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"

/* On a card image, once a stick or the page has been used. */
#define DELIVERED "/var/lib/kmspin/remote/deliveries/current"

const char *const default_content_folders[] = {DELIVERED, "/boot/firmware/kmspin", "/srv/kmspin",
                                               NULL};

#define MAIN_SETTINGS KMSPIN_SYSCONFDIR "/kmspin/kmspin.conf"

/* On a card, the main settings are edited on Windows too, where Notepad adds ".txt". */
#define EITHER_SPELLING(path)                                                                      \
    (access(path, F_OK) != 0 && access(path ".txt", F_OK) == 0 ? path ".txt" : (path))

const char *settings_path(const struct settings_arguments *arguments) {
    if (arguments->path)
        return arguments->path;
    return access(DELIVERED, F_OK) == 0 ? EITHER_SPELLING(DELIVERED "/kmspin.conf")
                                        : EITHER_SPELLING(MAIN_SETTINGS);
}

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

static bool apply_file(struct settings *settings, const char *path, struct problems *problems,
                       struct error *err) {
    if (strcmp(path, "/dev/null") == 0)
        return true; /* the usual way to ask for no settings */
    size_t size;
    char *text = file_read_text(path, SETTINGS_MAX_BYTES, &size, err);
    if (!text)
        return false;
    settings_apply_text(settings, text, size, path, problems);
    free(text);
    return true;
}

bool settings_load(const struct settings_arguments *arguments, struct settings *settings,
                   struct problems *problems) {
    settings_set_defaults(settings);
    struct error err;
    bool ok = apply_file(settings, settings_path(arguments), problems, &err) ||
              (err.code == ENOENT && !arguments->path);
    if (!ok)
        problems_add(problems, "%s", err.text);
    for (int i = 0; i < arguments->set_count; i++) /* these have been checked */
        settings_apply_argument(settings, arguments->sets[i], &err);
    settings_finish(settings);
    return ok;
}

bool settings_load_strictly(const struct settings_arguments *arguments, struct settings *settings) {
    struct problems problems = {0};
    settings_load(arguments, settings, &problems);
    bool ok = log_problems(&problems) == 0;
    problems_clear(&problems);
    return ok;
}

static bool is_folder(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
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
    const struct item_settings *item = &settings->item;
    const char *path = arguments->content ? arguments->content
                       : item->model[0]   ? item->model
                                          : settings->device.content_path;
    for (int i = 0; !path[0] && !item->texture.kind && default_content_folders[i]; i++)
        if (is_folder(default_content_folders[i]))
            path = default_content_folders[i];
    *content = (struct content){.kind = kind_of(path, path == item->model)};
    for (int i = 0; default_content_folders[i]; i++)
        content->may_be_empty |= strcmp(path, default_content_folders[i]) == 0;
    text_format(content->path, sizeof content->path, "%s", path);
    text_format(content->main_settings, sizeof content->main_settings, "%s",
                settings_path(arguments));
}
