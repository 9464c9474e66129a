/* The set-up files at the top of the KMSPIN drive. */
#pragma once

#include "base/error.h"

/* Reads the set-up files, and creates a file in the folder out for each feature that they ask for.
 * The image's systemd units test for these files: network (with the board's name), wifi, remote (a
 * link to setup.conf), sticks, clock, serial, report and authorized_keys. Mistakes are written to a
 * file named problems. */
bool drive_read(const char *drive, const char *out, struct error *err);
