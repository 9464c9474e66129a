/* The set-up files at the top of the KMSPIN drive. */
#pragma once

#include "base/error.h"

/* Leaves in the folder out a file for each thing that they ask for, which the image's units test
 * for: network (with the board's name), wifi, remote (a link to setup.conf), sticks, serial, report
 * and authorized_keys. Their mistakes go in problems. */
bool drive_read(const char *drive, const char *out, struct error *err);
