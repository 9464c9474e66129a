/* Typesets a caption or the notice, for one position on one size of screen. */
#pragma once

#include "files/result.h"

bool import_caption(struct result *result, const struct import_request *request, struct error *err);
bool import_notice(struct result *result, const struct import_request *request, struct error *err);
