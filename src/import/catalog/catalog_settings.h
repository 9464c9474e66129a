/* Turns a folder's settings file into catalog records. If a folder may have dates that cannot be
 * obeyed, it is withheld from the screen, because it may hold an offer that has ended. */
#pragma once

#include "catalog/folder_tree.h"

struct folder_settings {
    char *path, *text; /* of the folder's own settings; NULL if it has none */
    char *dates; /* The dates from the main settings in this folder, as settings text; or NULL. */
    bool is_withheld;
};

/* Takes every file that looks like settings out of the tree's top folder, and reports the files
 * that are not obeyed. main is the path of the main settings, which may lie in this folder. */
struct folder_settings *catalog_settings_take(struct result *result, struct folder_tree *tree,
                                              const char *main);
void catalog_settings_free(void *settings);

/* Also records the settings' mistakes, so that kmspin need only parse the settings of what it
 * shows. */
void catalog_settings_add(struct result *result, const struct folder_settings *settings);
