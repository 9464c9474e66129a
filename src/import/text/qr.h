/* A QR code, black on white, with every module a whole number of pixels. */
#pragma once

#include "base/screen.h"
#include "files/result.h"

bool import_qr(struct result *result, const struct import_request *request, struct error *err);

/* Draws a QR code in the top left corner of image, or only measures it if image is NULL. Returns
 * its side in pixels, or 0 if it does not fit in most_px. */
int qr_draw(const char *text, int most_px, const struct image *image);
