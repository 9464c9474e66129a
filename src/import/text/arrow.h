/* The round buttons with which visitors browse. */
#pragma once

#include "files/result.h"

bool import_arrow(struct result *result, const struct import_request *request, struct error *err);
