/* A model file becomes a flat model: shown right, or refused with the reason. */
#pragma once

#include "files/result.h"

bool import_model(struct result *result, const struct import_request *request, struct error *err);
