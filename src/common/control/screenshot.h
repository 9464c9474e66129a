/* The service sends a screenshot as raw pixels, and the client encodes them. */
#pragma once

#include "base/error.h"
#include "base/screen.h"

/* Both return a PNG file, which the caller frees, or NULL. connector may be empty. */
void *screenshot_take(const char *connector, size_t *size, struct error *err);
void *png_encode(const struct image *image, size_t *size, struct error *err);
