/* A PDF that was made for printing has crop marks round each page, and a TrimBox that says where
 * the paper is cut. Poppler's GLib interface knows only the CropBox. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Returns the file with each page's TrimBox as its CropBox. The two names have the same length, so
 * no offset in the file changes. */
GBytes *pdf_trim(const uint8_t *bytes, size_t size);
