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

/* Logs each bad --set, and returns whether there was none. */
bool settings_check_arguments(const struct settings_arguments *arguments);

/* The main settings are the file that -c names. Without that, they are the system's: those of the
 * current delivery, or else those in /etc. If CONTENT is a folder that the service would not show,
 * the settings file at its top is then applied as main settings too, as it would be on a card.
 *
 * Always fills settings, and finishes them. Mistakes go to problems. Returns false if the file
 * could not be read at all; only a file that -c names has to exist. */
bool settings_load(const struct settings_arguments *arguments, struct settings *settings,
                   struct problems *problems);

/* Like settings_load(), but logs every mistake, and returns whether there was none. */
bool settings_load_strictly(const struct settings_arguments *arguments, struct settings *settings);

void settings_find_content(const struct settings_arguments *arguments,
                           const struct settings *settings, struct content *content);

/* A board reads the settings at the top of the kmspin folder as the main settings, and all others
 * as a folder's. So a check of the folder above or below that one gives misleading advice, and this
 * warns of it. */
void settings_warn_of_wrong_level(const struct settings_arguments *arguments,
                                  const struct settings *settings);
