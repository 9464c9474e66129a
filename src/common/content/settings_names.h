/* Which file holds a folder's settings, under any name that an editor or a browser has given it. */
#pragma once

#include "content/names.h"

#define SETTINGS_NAME "kmspin.conf"

/* Whether the file is playable and has a name that starts with "kmspin". In a folder with such a
 * file, "kmspin.txt" is a caption and not a settings file. */
bool settings_name_is_namesake(const char *path);

/* Whether the owner probably meant this file as settings, whether or not it can be obeyed. */
bool settings_name_is_likely(const char *path, bool has_namesake);

/* Whether it is worth looking into the file for a schedule that the owner has put in the wrong
 * place. */
bool settings_name_may_hide(const char *path);

/* Given all the names or paths in one folder, returns the index of the file that is obeyed, or -1.
 */
int settings_name_choose(char *const *paths, int count);

/* Finds the settings file of a folder on the disk. If there is none, this returns false, and gives
 * the path at which one would be made. */
bool settings_name_find(const char *folder, char path[PATH_MAX]);
