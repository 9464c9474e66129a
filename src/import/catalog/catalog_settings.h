/* A folder's settings file, as records of a catalog. A folder is withheld from the screen if it may
 * have dates that cannot be obeyed, as it may hold an offer that has ended. */
#pragma once

#include "catalog/folder_tree.h"

struct folder_settings {
    char *path, *text; /* of the folder's own settings; NULL if it has none */
    char *dates;       /* what the main settings in it say about dates, as settings; or NULL */
    bool is_withheld;
};

/* Takes every file that looks like settings out of the tree's top folder, and reports those that
 * are not obeyed. main is the path of the main settings, which may lie in this folder. */
struct folder_settings *catalog_settings_take(struct result *result, struct folder_tree *tree,
                                              const char *main);
void catalog_settings_free(void *settings);

/* Mistakes are looked for here, so that kmspin need only read the settings of what it shows. */
void catalog_settings_add(struct result *result, const struct folder_settings *settings);
