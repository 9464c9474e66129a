/* The owner's ssh keys. */
#pragma once

#include "base/problems.h"

/* Returns the keys as the server reads them, one to a line, or NULL if there is none. The caller
 * frees them. */
char *authorized_keys_read(const char *path, struct problems *problems);
