/* Setting one key, for the file reader. */
#pragma once

#include "settings/settings.h"

struct assign_target {
    struct item_settings *item;
    struct device_settings *device; /* NULL for a folder's settings */
    struct schedule *schedule;      /* a folder's, or NULL. With this, item may be NULL */
    const char *folder;             /* where relative paths start; NULL for the command line */
};

/* section may name a connector too, as in "display HDMI-A-1", or be empty if name is
 * "section.key". */
bool settings_assign(struct assign_target target, const char *section, const char *name,
                     const char *value, struct error *err);
