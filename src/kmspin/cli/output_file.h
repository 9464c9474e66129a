/* The file that a command was asked to write. */
#pragma once

#include "base/error.h"

/* A regular file is replaced in one step. A pipe or a device is written to. */
bool output_file_write(const char *path, const void *bytes, size_t size, struct error *err);
