/* How much more a disk can take. */
#pragma once

#include "base/util.h"

/* Less a reserve, so that a record or a setting can be written on a full card. At least 0. */
int64_t room_free_bytes(const char *disk);

/* The same, if those folders were removed. The list ends in NULL. */
int64_t room_without(const char *disk, const char *const *folders);
