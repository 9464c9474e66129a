/* Records the shapes of an item's pictures, and the shape that most of them share. */
#pragma once

#include "picture/shape.h"

/* How many headers one listing may read, so that many folders are not much slower than a few. */
#define SHAPE_BUDGET 2048

struct shape_source {
    char *path;                 /* NULL if the picture's shape does not count */
    struct picture_shape known; /* all zeros if the header has to be read */
};

/* sources has a shape_source for each of the item's pictures. A large folder is only sampled.
 * Subtracts the headers that it reads from *budget. */
void catalog_shapes_add(struct result *result, const GArray *sources, int *budget);

/* The same, for an item of one picture whose shape is known. */
void catalog_shapes_add_one(struct result *result, struct picture_shape shape);
