#include "import/shape.h"

#include <math.h>

#include "import/decode.h"
#include "import/limits.h"

#define VOTERS_MAX 16

static bool measure(GBytes *file, int *aspect, struct error *err) {
    struct picture_form form;
    if (!file || !decode_form(g_bytes_get_data(file, NULL), g_bytes_get_size(file), &form, err))
        return false;
    double exact = (double)form.width_px / MAX_OF(form.height_px, 1) * ASPECT_ONE;
    *aspect = form.is_logo ? 0 : (int)lround(CLAMP_TO(exact, ASPECT_MIN, ASPECT_MAX));
    return true;
}

bool shape_of_source(struct result *result, const char *path, int *aspect, struct error *err) {
    g_autoptr(GBytes) file = result_read_source(result, path, PICTURE_MAX_BYTES, err);
    return measure(file, aspect, err);
}

/* Alike ones count, and equal ones break a tie. */
static int count_support(const int *aspects, int count, int aspect) {
    int support = 0;
    for (int i = 0; i < count; i++)
        support += (fabs(log((double)aspects[i] / aspect)) < SHAPE_TOLERANCE) * (VOTERS_MAX + 1) +
                   (aspects[i] == aspect);
    return support;
}

struct shared_shape shape_vote(struct result *result, const GPtrArray *paths, int *budget) {
    int allowed = *budget > SHAPE_BUDGET / 2 ? VOTERS_MAX : *budget > 0;
    int voters = MIN_OF((int)paths->len, allowed), aspects[VOTERS_MAX] = {0}, count = 0;
    *budget -= voters;
    for (int i = 0; i < voters; i++) {
        struct error found_later;
        const char *path = paths->pdata[i * (int)paths->len / voters];
        g_autoptr(GBytes) file = result_map_file(result, path, PICTURE_MAX_BYTES, &found_later);
        count += measure(file, &aspects[count], &found_later) && aspects[count];
    }
    struct shared_shape shape = {0};
    for (int i = 0, most = 0; i < count; i++) {
        int support = count_support(aspects, count, aspects[i]);
        if (support > most)
            shape = (struct shared_shape){aspects[i], 2 * (support / (VOTERS_MAX + 1)) > count};
        most = MAX_OF(most, support);
    }
    return shape;
}
