/* Converts a model file to a flat model, or refuses it and gives the reason. */
#pragma once

#include "files/result.h"

bool import_model(struct result *result, const struct import_request *request, struct error *err);
