/* What has been deleted, kept so that it can be put back. */
#pragma once

#include "remote/remote.h"

/* The caller frees it. */
char *trash_folder(const struct remote *remote);

/* Returns whether there was anything. */
bool trash_drop_oldest(struct remote *remote);
