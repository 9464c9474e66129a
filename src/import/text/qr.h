/* A QR code, black on white, with every module a whole number of pixels. */
#pragma once

#include "base/screen.h"
#include "files/result.h"

bool import_qr(struct result *result, const struct import_request *request, struct error *err);

/* Draws it in the top left corner of image, which may be NULL. Returns its side, or 0 if it does
 * not fit. */
int qr_draw(const char *text, int most_px, const struct image *image);
