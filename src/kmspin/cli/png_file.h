/* Saving a frame. */
#pragma once

#include "base/error.h"
#include "base/screen.h"

/* Writes opaque RGB. On failure an existing file is left as it was. */
bool png_file_write(const char *path, const struct image *image, struct error *err);
