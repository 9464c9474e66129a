/* Which text file is a picture's caption. The caller frees these paths. */
#pragma once

#include "base/util.h"

/* The one that captions this file and no other, or NULL. */
char *captions_own_file(const char *path);

/* The same or, if there is none, where one can go. */
char *captions_place_for(const char *path);

/* Whether the file would still have a caption without its own. */
bool captions_has_shared(const char *path);
