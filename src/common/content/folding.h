/* Comparing names as Windows and macOS do. */
#pragma once

#include <glib.h>

/* The last name in the path, the same whatever the letter case, and however an accent is encoded.
 * The caller frees it. */
char *name_folded(const char *path);
