/* Whether a folder with the main settings in it can be copied to a card. */
#pragma once

#include "base/problems.h"

/* Adds a problem for each file that those settings name other than by a path down from their own
 * folder. */
void settings_check_self_contained(const char *path, struct problems *problems);
