/* Finding a file that someone has named by hand. */
#pragma once

#include <limits.h>

#include "base/util.h"

/* In any letter case, and with whatever an editor has put after it, such as ".txt". The shortest
 * such name wins. */
bool typed_name_find(const char *folder, const char *name, char path[PATH_MAX]);
