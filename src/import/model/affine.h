/* Affine transforms in double precision, which georeferenced coordinates need. */
#pragma once

#include "flat/animation.h"

/* Row-major: three rows of four. */
struct affine {
    double m[3][4];
};

extern const struct affine affine_identity;

struct affine affine_from_columns(const double cells[16]);
struct affine affine_from_pose(const double translation[3], const double rotation[4],
                               const double scale[3]);
struct affine affine_multiply(struct affine a, struct affine b);

/* Returns false, and sets *inverse to zero, if the transform is singular. */
bool affine_invert(const struct affine *a, struct affine *inverse);
bool affine_mirrors(const struct affine *a);

/* w is 1 for a point, and 0 for a direction. */
void affine_apply(const struct affine *a, const double from[3], double w, double to[3]);

/* The transform for normals. It does not preserve their length. */
struct affine affine_for_normals(const struct affine *a);

struct rows affine_to_rows(struct affine a);
