/* The folder in which thumbnails and previews outlast a restart. It may be emptied at any time. */
#pragma once

#include <glib.h>

#include "base/util.h"

bool shelf_has(const char *folder, uint64_t key);
/* NULL if there is no such picture. */
GBytes *shelf_take(const char *folder, uint64_t key);

/* Returns false if the disk has no space to spare. Now and then, this removes the oldest pictures
 * beyond the folder's limit. Call it from one thread only. */
bool shelf_put(const char *folder, uint64_t key, GBytes *picture);
