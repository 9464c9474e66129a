/* Which pictures belong to a model, found without importing it. */
#pragma once

#include "import/result.h"

/* Adds the real path of every file that the model names to the set, used by kmspin or not. */
void references_collect(struct result *result, const char *model_path, const char *root,
                        GHashTable *set);
