/* Makes the environment that lights a model, from the built-in studio or from the owner's Radiance
 * file. flat/environment.h describes the result. */
#pragma once

#include "files/result.h"

/* If the file cannot be used, this notes the problem and uses the studio instead. */
bool import_environment(struct result *result, const struct import_request *request,
                        struct error *err);
