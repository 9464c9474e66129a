#include "model/affine.h"

#include <math.h>

const struct affine affine_identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};

struct affine affine_from_columns(const double cells[16]) {
    struct affine result;
    for (int cell = 0; cell < 12; cell++)
        result.m[cell / 4][cell % 4] = cells[cell % 4 * 4 + cell / 4];
    return result;
}

struct affine affine_from_pose(const double translation[3], const double rotation[4],
                               const double scale[3]) {
    const double *t = translation, *s = scale;
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w, k = norm > 0 ? 2 / norm : 0;
    return (struct affine){{
        {s[0] * (1 - k * (y * y + z * z)), s[1] * k * (x * y - z * w), s[2] * k * (x * z + y * w),
         t[0]},
        {s[0] * k * (x * y + z * w), s[1] * (1 - k * (x * x + z * z)), s[2] * k * (y * z - x * w),
         t[1]},
        {s[0] * k * (x * z - y * w), s[1] * k * (y * z + x * w), s[2] * (1 - k * (x * x + y * y)),
         t[2]},
    }};
}

struct affine affine_multiply(struct affine a, struct affine b) {
    struct affine product = {0};
    for (int row = 0; row < 3; row++) {
        product.m[row][3] = a.m[row][3];
        for (int column = 0; column < 4; column++)
            for (int i = 0; i < 3; i++)
                product.m[row][column] += a.m[row][i] * b.m[i][column];
    }
    return product;
}

static double cofactor(const struct affine *a, int row, int column) {
    int r = (row + 1) % 3, s = (row + 2) % 3, c = (column + 1) % 3, d = (column + 2) % 3;
    return a->m[r][c] * a->m[s][d] - a->m[r][d] * a->m[s][c];
}

static double determinant(const struct affine *a) {
    return a->m[0][0] * cofactor(a, 0, 0) + a->m[0][1] * cofactor(a, 0, 1) +
           a->m[0][2] * cofactor(a, 0, 2);
}

bool affine_invert(const struct affine *a, struct affine *inverse) {
    *inverse = (struct affine){0};
    if (!isnormal(determinant(a)))
        return false;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            inverse->m[row][column] =
                cofactor(a, column, row) /
                determinant(a); /* NOLINT(readability-suspicious-call-argument) */
            inverse->m[row][3] -= inverse->m[row][column] * a->m[column][3];
        }
    }
    return true;
}

bool affine_mirrors(const struct affine *a) {
    return determinant(a) < 0;
}

void affine_apply(const struct affine *a, const double from[3], double w, double to[3]) {
    for (int i = 0; i < 3; i++)
        to[i] = a->m[i][0] * from[0] + a->m[i][1] * from[1] + a->m[i][2] * from[2] + a->m[i][3] * w;
}

struct affine affine_for_normals(const struct affine *a) {
    struct affine matrix = {0};
    double sign = affine_mirrors(a) ? -1 : 1;
    for (int cell = 0; cell < 9; cell++)
        matrix.m[cell / 3][cell % 3] = sign * cofactor(a, cell / 3, cell % 3);
    return matrix;
}

struct rows affine_to_rows(struct affine a) {
    struct rows rows;
    for (int cell = 0; cell < 12; cell++)
        rows.m[cell / 4][cell % 4] = (float)a.m[cell / 4][cell % 4];
    return rows;
}
