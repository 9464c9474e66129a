/* A QR code, black on white, with every module a whole number of pixels. */
#pragma once

#include "import/result.h"

bool import_qr(struct result *result, const struct import_request *request, struct error *err);
