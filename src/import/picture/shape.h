/* The shape of an item's pictures, from their headers alone. Aspects are in ASPECT_ONEs. */
#pragma once

#include "files/result.h"

/* How many headers one listing may read, so that many folders are not much slower than a few. */
#define SHAPE_BUDGET 2048

/* Shapes that differ by less than this share count as one, and are stretched to match. */
#define SHAPE_TOLERANCE 0.025

struct shared_shape {
    int aspect;     /* the commonest among photos; 0 if there are only logos */
    bool is_shared; /* by more than half of them */
};

/* Asks some of the pictures, from all through the list. */
struct shared_shape shape_vote(struct result *result, const GPtrArray *paths, int *budget);

/* Of one picture, which the result then depends on. A logo's is 0. */
bool shape_of_source(struct result *result, const char *path, int *aspect, struct error *err);
