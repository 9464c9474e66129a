/* Writing to a FAT drive that is mounted read-only. */
#pragma once

#include "base/error.h"

/* Fills the blocks that a file already has with what comes from input_fd, as text for Notepad. The
 * file system's own records are never written, so a power cut cannot harm it. Needs root. */
bool overwrite_in_place(const char *path, int input_fd, struct error *err);
