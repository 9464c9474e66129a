/* Some keys of the main settings belong to the pictures that they came with, and not to the board:
 * "from" and "until", and any key that names a file among those pictures. A plain merge would give
 * one source's offer the last day of another's, or leave a key that names a file which has gone. */
#pragma once

#include "store/source.h"

/* Each of these gives new settings, which the caller frees. showing is the name of the source whose
 * pictures are current, or is empty if that is not known. */

/* Call this when the source's pictures, which are in the folder content, replace the current
 * pictures. */
char *bound_keys_follow_pictures(const char *settings, const struct source *source,
                                 const char *content, GKeyFile *sources, const char *showing);

/* Call this when only a source's settings have changed, while another source's pictures are
 * showing. It puts the dates back as they are in present. */
char *bound_keys_keep_dates(const char *settings, const char *present);
