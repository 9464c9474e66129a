/* Lists a content folder: its items, in order, with their captions and settings. */
#pragma once

#include "files/result.h"

bool import_catalog(struct result *result, const struct import_request *request, struct error *err);

/* Lists one picture or model, as if it were the only file in its folder. */
bool import_file_catalog(struct result *result, const struct import_request *request,
                         struct error *err);
