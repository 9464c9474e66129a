/* Some keys of the main settings belong to the pictures that they came with, and not to the board:
 * "from" and "until", and any key that names a file among those pictures. A plain merge would give
 * one source's offer the last day of another's, or leave a key that names a file which has gone. */
#pragma once

#include "store/source.h"

/* The settings, as they should be now that the source's pictures are in the folder content. The
 * caller frees the text. */
char *bound_keys_apply(const char *settings, const struct source *source, const char *content,
                       GKeyFile *sources);
