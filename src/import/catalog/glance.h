/* A quick check of a folder's pictures, so that the notice after a boot can name a badly copied
 * file. Any damage that it misses is found when the picture is due on screen. */
#pragma once

#include "files/result.h"

/* How much may be read for one listing. After that, pictures are judged by name alone, so that a
 * large folder starts as quickly as a small one. */
#define GLANCE_BUDGET_BYTES (INT64_C(16) * 1024 * 1024)

/* Returns false only if the file certainly cannot be shown as a picture. */
bool glance_at_picture(struct result *result, const char *path, int64_t *budget, struct error *err);
