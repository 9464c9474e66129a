/* Finds the aspect ratio of an item's pictures from their headers alone. Ratios are in fixed point,
 * where ASPECT_ONE is 1. */
#pragma once

#include "files/result.h"

/* How many headers one listing may read, so that many folders are not much slower than a few. */
#define SHAPE_BUDGET 2048

/* Aspect ratios that differ by less than this share count as equal, and the pictures are stretched
 * to match. */
#define SHAPE_TOLERANCE 0.025

struct shared_shape {
    int aspect;     /* the commonest among photos; 0 if there are only logos */
    bool is_shared; /* more than half of the photos have this aspect ratio */
};

/* Samples pictures evenly from the list, and subtracts their number from *budget. */
struct shared_shape shape_vote(struct result *result, const GPtrArray *paths, int *budget);

/* Gives one picture's aspect ratio, or 0 for a logo. The result then depends on the file. */
bool shape_of_source(struct result *result, const char *path, int *aspect, struct error *err);
