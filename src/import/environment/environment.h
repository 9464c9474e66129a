/* The built-in studio or the owner's Radiance file, as flat/environment.h describes it. */
#pragma once

#include "files/result.h"

/* A file that cannot be used is noted, and the studio takes its place. */
bool import_environment(struct result *result, const struct import_request *request,
                        struct error *err);
