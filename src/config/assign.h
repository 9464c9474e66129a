/* Setting one key, for the file reader. */
#pragma once

#include "config/config.h"

/* section may name a connector too, as in "display HDMI-A-1", or be empty if name is
 * "section.key". folder is where relative paths start, or NULL. A bad value leaves the default. */
bool config_assign(struct config *config, const char *section, const char *name, const char *value,
                   const char *folder, struct error *err);
