/* A content folder becomes a flat catalog: its items, their pictures, captions and settings. */
#pragma once

#include "import/result.h"

bool import_catalog(struct result *result, const struct import_request *request, struct error *err);
