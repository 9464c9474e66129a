/* Checks whether a folder that holds the main settings can be copied to an SD card. */
#pragma once

#include "base/problems.h"

/* Adds a problem for each file that the settings name by an absolute path, or by a path with "..".
 */
void settings_check_self_contained(const char *path, struct problems *problems);
