/* Setting one key, for the file reader. */
#pragma once

#include "config/config.h"

struct origin {
    const char *folder; /* where relative paths start; NULL for the command line */
    bool is_content;    /* a folder of the playlist, not the main file */
};

/* section may name a connector too, as in "display HDMI-A-1", or be empty if name is
 * "section.key". A bad value leaves the default. */
bool config_assign(struct config *config, const char *section, const char *name, const char *value,
                   struct origin origin, struct error *err);
