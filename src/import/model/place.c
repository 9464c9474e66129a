#include <math.h>

#include "import/model/steps.h"

/* For each way up: the file's axis that becomes x, y and z, counted from 1, with its sign. Each is
 * a rotation, so nothing is mirrored. */
static const int turns[][3] = {
    [UP_X] = {-2, 1, 3},       [UP_Y] = {1, 2, 3},         [UP_Z] = {1, 3, -2},
    [UP_MINUS_X] = {2, -1, 3}, [UP_MINUS_Y] = {1, -2, -3}, [UP_MINUS_Z] = {1, -3, 2},
};

bool step_place(struct draft *draft, enum up_axis up, struct error *err) {
    if (draft->indices->len == 0)
        return error_set(err, "it has no triangles; points and lines cannot be shown");
    draft_weld(draft);
    struct draft_vertex *first = draft_vertices(draft), *end = first + draft->vertices->len;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (const struct draft_vertex *vertex = first; vertex < end; vertex++) {
        for (int i = 0; i < 3; i++) {
            if (!isfinite(vertex->position[i]))
                return error_set(err, "a position is NaN or infinite; export it again");
            low[i] = MIN_OF(low[i], vertex->position[i]);
            high[i] = MAX_OF(high[i], vertex->position[i]);
        }
    }
    double half = fmax(fmax(high[0] - low[0], high[1] - low[1]), high[2] - low[2]) / 2;
    if (half == 0)
        return error_set(err, "all its triangles lie on one point; export it again");

    for (struct draft_vertex *vertex = first; vertex < end; vertex++) {
        struct draft_vertex old = *vertex;
        for (int i = 0; i < 3; i++) {
            int from = abs(turns[up][i]) - 1, sign = turns[up][i] < 0 ? -1 : 1;
            double centred = old.position[from] - (low[from] + high[from]) / 2;
            vertex->position[i] = (float)(sign * centred / half) + 0.0F;
            vertex->normal[i] = (int8_t)(sign * old.normal[from]);
        }
    }
    return true;
}
