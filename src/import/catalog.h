/* A content folder becomes a flat catalog: its items, their pictures, captions and settings. */
#pragma once

#include "import/result.h"

bool import_catalog(struct result *result, const char *path, struct error *err);
