#include "setup/drive.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/log.h"
#include "settings/setup.h"
#include "setup/authorized_keys.h"
#include "setup/typed_name.h"

static bool leave(const char *folder, const char *name, const char *text, struct error *err) {
    char path[PATH_MAX];
    text_format(path, sizeof path, "%s/%s", folder, name);
    return file_replace(path, text, strlen(text), 0600, err);
}

static bool leave_problems(const char *folder, const struct problems *problems, struct error *err) {
    char text[4 * ERROR_TEXT_SIZE] = "";
    for (int i = 0; i < problems->count; i++)
        text_append(text, sizeof text, "%s\n", problems->all[i].text);
    return leave(folder, "problems", text, err);
}

bool drive_read(const char *drive, const char *out, struct error *err) {
    char path[PATH_MAX];
    struct problems problems = {0};
    struct setup setup = {0};
    if (typed_name_find(drive, "setup.conf", path))
        setup_load(path, &setup, &problems);
    char *keys = typed_name_find(drive, "authorized_keys", path)
                     ? authorized_keys_read(path, &problems)
                     : NULL;
    bool wants_network = keys || typed_name_find(drive, "network-time", path);

    log_problems(&problems);
    bool ok = (!keys || leave(out, "authorized_keys", keys, err)) &&
              (!wants_network || leave(out, "network", "", err)) &&
              (!setup.wants_serial_log || leave(out, "serial", "", err)) &&
              (!setup.wants_report || leave(out, "report", "", err)) &&
              leave_problems(out, &problems, err);
    free(keys);
    problems_clear(&problems);
    return ok;
}
