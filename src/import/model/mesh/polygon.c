#include "model/mesh/polygon.h"

#include <glib.h>
#include <math.h>

#define TESTS_PER_CORNER_MAX 40000 /* a self-intersecting face may have no ear at all */

struct point {
    double x, y;
    uint32_t before, after;
    bool is_reflex;
};

/* Twice the area of the triangle a, b, c. It is positive if the triangle has the same winding as
 * the whole face. */
static double signed_area(const struct point *a, const struct point *b, const struct point *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

/* Projects the face along the axis that is nearest to its normal, so that it is seen from the
 * front. */
static void flatten(const float *const *corners, uint32_t count, struct point *points) {
    double normal[3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        const float *a = corners[i], *b = corners[(i + 1) % count];
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += ((double)a[(axis + 1) % 3] - b[(axis + 1) % 3]) *
                            ((double)a[(axis + 2) % 3] + b[(axis + 2) % 3]);
    }
    int axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    axis = fabs(normal[axis]) > fabs(normal[2]) ? axis : 2;
    for (uint32_t i = 0; i < count; i++)
        points[i] = (struct point){corners[i][(axis + 1) % 3] * copysign(1, normal[axis]),
                                   corners[i][(axis + 2) % 3], (i + count - 1) % count,
                                   (i + 1) % count, false};
}

static void classify(struct point *points, uint32_t at) {
    struct point *own = &points[at];
    own->is_reflex = signed_area(&points[own->before], own, &points[own->after]) < 0;
}

static bool is_same(const struct point *a, const struct point *b) {
    return a->x == b->x && a->y == b->y;
}

/* Only a reflex corner can lie inside a candidate ear, so only reflex corners are tested. */
static bool is_ear(const struct point *points, uint32_t at, const GArray *reflex) {
    const struct point *b = &points[at], *a = &points[b->before], *c = &points[b->after];
    for (guint i = 0; i < reflex->len && !b->is_reflex; i++) {
        const struct point *other = &points[g_array_index(reflex, uint32_t, i)];
        if (other->is_reflex && signed_area(a, b, other) >= 0 && signed_area(b, c, other) >= 0 &&
            signed_area(c, a, other) >= 0 && !is_same(other, a) && !is_same(other, b) &&
            !is_same(other, c))
            return false;
    }
    return !b->is_reflex;
}

static void clip_ears(struct point *points, uint32_t count, uint32_t *triangles) {
    g_autoptr(GArray) reflex = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++)
        if (points[i].is_reflex)
            g_array_append_val(reflex, i);
    int64_t budget = (int64_t)count * TESTS_PER_CORNER_MAX;
    for (uint32_t at = 1, left = count, misses = 0; left > 2; at = points[at].after) {
        struct point *own = &points[at];
        budget -= own->is_reflex ? 1 : reflex->len;
        if (budget > 0 && misses++ < left && !is_ear(points, at, reflex))
            continue;
        *triangles++ = own->before;
        *triangles++ = at;
        *triangles++ = own->after;
        own->is_reflex = false;
        points[own->before].after = own->after;
        points[own->after].before = own->before;
        classify(points, own->before);
        classify(points, own->after);
        left--;
        misses = 0;
    }
}

bool polygon_triangulate(const float *const *corners, uint32_t count, uint32_t *triangles) {
    struct point few[8];
    g_autofree struct point *many = count > G_N_ELEMENTS(few) ? g_new(struct point, count) : NULL;
    struct point *points = many ? many : few;
    bool is_concave = false;
    if (count > 3)
        flatten(corners, count, points);
    for (uint32_t i = 0; i < count && count > 3; i++) {
        classify(points, i);
        is_concave |= points[i].is_reflex;
    }
    if (is_concave && count > CONCAVE_CORNERS_MAX)
        return false;
    if (is_concave)
        clip_ears(points, count, triangles);
    for (uint32_t i = 1; i + 1 < count && !is_concave; i++) {
        *triangles++ = 0;
        *triangles++ = i;
        *triangles++ = i + 1;
    }
    return true;
}
