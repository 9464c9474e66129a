/* What has been deleted, kept under the state folder so that it can be put back. */
#pragma once

#include "remote/remote.h"

/* How much of that disk it takes. */
int64_t trash_bytes(const struct remote *remote, const char *disk);

/* Returns whether there was anything. */
bool trash_drop_oldest(struct remote *remote);
