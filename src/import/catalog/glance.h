/* A quick look at a folder's files, so that the notice after a boot can name a bad copy. What it
 * misses is found when the picture's turn comes. */
#pragma once

#include "files/result.h"

/* For one listing. Once it is spent, a picture's name is enough, so a large folder is as quick to
 * start as a small one. */
#define GLANCE_BUDGET_BYTES (INT64_C(16) * 1024 * 1024)

/* Returns false only if the file is certainly no good as a picture. */
bool glance_at_picture(struct result *result, const char *path, int64_t *budget, struct error *err);
