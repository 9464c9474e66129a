/* The files in which an SD card image keeps what it knows about its own systems. docs/updates.md
 * describes them. */
#pragma once

#include <limits.h>

#include "base/util.h"

#define IMAGE_RELEASE "/etc/kmspin-release.json"
#define IMAGE_SYSTEMS "/var/lib/kmspin/systems"
#define IMAGE_UPDATE_STATE IMAGE_SYSTEMS "/state.json"
#define IMAGE_UPDATE_SOCKET "/run/kmspin-update"
/* The initramfs leaves these two marks, in a file system that lasts until the next restart. */
#define IMAGE_UPDATED_MARK "/var/lib/kmspin-updated"
#define IMAGE_TRIAL_MARK "/var/lib/kmspin-on-trial"

/* Returns out. If the variable KMSPIN_IMAGE_ROOT is set, that folder stands in for the root. */
const char *image_path(const char *path, char out[PATH_MAX]);

bool image_has(const char *path);
