/* The names in a content folder and below it: in natural order, and without the litter. */
#pragma once

#include "import/result.h"

struct listing {
    char *path;
    GPtrArray *files;   /* of paths */
    GPtrArray *folders; /* of struct listing */
};

/* Opens no file, so that a folder over the limit is refused at once. */
struct listing *listing_read(struct result *result, const char *path, struct error *err);
void listing_free(void *listing);
