/* The backdrop and the corner logo, each made for one screen's size. */
#pragma once

#include "files/result.h"

bool import_backdrop(struct result *result, const struct import_request *request,
                     struct error *err);
bool import_logo(struct result *result, const struct import_request *request, struct error *err);
