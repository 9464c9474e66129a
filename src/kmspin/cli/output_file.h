/* The file that a command was asked to write. */
#pragma once

#include "base/error.h"

/* Guards against a mix-up of the arguments, as in "kmspin render photo.jpg". Returns false for a
 * folder, and for an existing regular file whose name has none of the extensions, which are a list
 * as for path_has_extension(). */
bool output_file_may_write(const char *path, const char *extensions);

/* A regular file is replaced in one step. A pipe or a device is written to. */
bool output_file_write(const char *path, const void *bytes, size_t size, struct error *err);
