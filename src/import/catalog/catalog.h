/* Lists a content folder: its items, in order, with their captions and settings. */
#pragma once

#include "files/result.h"

bool import_catalog(struct result *result, const struct import_request *request, struct error *err);

/* The same for one picture or model, as if it were all that its folder held. */
bool import_file_catalog(struct result *result, const struct import_request *request,
                         struct error *err);
