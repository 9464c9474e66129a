/* A caption or a notice, shaped and wrapped for one screen: a picture with premultiplied alpha. */
#pragma once

#include "import/result.h"

bool import_text(struct result *result, const struct import_request *request, struct error *err);
