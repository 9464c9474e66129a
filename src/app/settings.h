/* Settings from the file and the command line together. */
#pragma once

#include "app/options.h"
#include "config/config.h"

const char *settings_path(const struct options *options);

/* Logs each bad --set, and returns whether there was none. */
bool settings_check_arguments(const struct options *options);

/* Applies the --set arguments, which have been checked, and finishes the config. */
void settings_finish(const struct options *options, struct config *config);

/* The file alone. Always fills config. Mistakes go to problems, and their keys keep the default.
 * Returns false if the file could not be read at all; the default file alone may be missing. */
bool settings_read(const struct options *options, struct config *config, struct problems *problems);

/* The file and the command line. Logs every mistake, and returns whether there was none. */
bool settings_load_strictly(const struct options *options, struct config *config);
