/* The settings file and the command line, read together. */
#pragma once

#include "settings/settings.h"

/* What the command line says about settings. The strings are borrowed. */
struct settings_arguments {
    const char *path;    /* of -c, or NULL */
    const char *content; /* or NULL */
    const char **sets;
    int set_count;
};

/* The board's content folders, best first, ending in NULL. */
extern const char *const default_content_folders[];

const char *settings_path(const struct settings_arguments *arguments);

/* Logs each bad --set, and returns whether there was none. */
bool settings_check_arguments(const struct settings_arguments *arguments);

/* Always fills settings, and finishes them. Mistakes go to problems. Returns false if the file
 * could not be read at all; the default file alone may be missing. */
bool settings_load(const struct settings_arguments *arguments, struct settings *settings,
                   struct problems *problems);

/* The same, but it logs every mistake, and returns whether there was none. */
bool settings_load_strictly(const struct settings_arguments *arguments, struct settings *settings);

void settings_find_content(const struct settings_arguments *arguments,
                           const struct settings *settings, struct content *content);
