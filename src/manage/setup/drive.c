#include "setup/drive.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/log.h"
#include "content/names.h"
#include "settings/setup.h"
#include "setup/authorized_keys.h"
#include "setup/wifi.h"

static bool leave(const char *folder, const char *name, const char *text, struct error *err) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, name);
    return file_replace(path, text, strlen(text), 0600, err);
}

static bool leave_link(const char *folder, const char *name, const char *target,
                       struct error *err) {
    char path[PATH_MAX], whole[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, name);
    return (realpath(target, whole) && symlink(whole, path) == 0) ||
           error_system(err, errno, "cannot make %s", path);
}

static bool leave_problems(const char *folder, const struct problems *problems, struct error *err) {
    char text[4 * ERROR_TEXT_SIZE] = "";
    for (int i = 0; i < problems->count; i++)
        text_append(text, sizeof text, "%s\n", problems->all[i].text);
    return leave(folder, "problems", text, err);
}

bool drive_read(const char *drive, const char *out, struct error *err) {
    char path[PATH_MAX], setup_path[PATH_MAX];
    struct problems problems = {0};
    struct setup setup = {0};
    if (name_find_typed(drive, "setup.conf", setup_path))
        setup_load(setup_path, &setup, &problems);
    char *keys = name_find_typed(drive, "authorized_keys", path)
                     ? authorized_keys_read(path, &problems)
                     : NULL;
    bool wants_wifi = setup.wifi[0] && !setup.has_bad_wifi_password;
    char wifi[WIFI_SETTINGS_SIZE];
    wifi_write_settings(&setup, wifi);
    bool wants_network =
        keys || wants_wifi || setup.password[0] || name_find_typed(drive, "network-time", path);

    log_problems(&problems);
    bool ok =
        (!keys || leave(out, "authorized_keys", keys, err)) &&
        (!wants_network || leave(out, "network", setup.name[0] ? setup.name : "kmspin", err)) &&
        (!wants_wifi || leave(out, "wifi", wifi, err)) &&
        (!setup.password[0] || leave_link(out, "remote", setup_path, err)) &&
        (!setup.password[0] || setup.sticks == STICKS_OFF || leave(out, "sticks", "", err)) &&
        (!setup.is_clock_utc || leave(out, "clock", "", err)) &&
        (!setup.wants_serial_log || leave(out, "serial", "", err)) &&
        (!setup.wants_report || leave(out, "report", "", err)) &&
        leave_problems(out, &problems, err);
    free(keys);
    problems_clear(&problems);
    return ok;
}
