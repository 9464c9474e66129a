#include "picture/shape.h"

#include <math.h>

#include "files/limits.h"
#include "files/vfs.h"
#include "picture/decode.h"
#include "picture/pages.h"

#define VOTERS_MAX 16
#define HEADER_BYTES (MEGABYTE / 4) /* nearly always enough, and saves unpacking the rest */

static bool measure(GBytes *file, const char *path, int page, int *aspect, struct error *err) {
    struct picture_info info;
    if (!file ||
        !decode_info((struct decode_request){g_bytes_get_data(file, NULL), g_bytes_get_size(file),
                                             .path = path, .page = page},
                     &info, err))
        return false;
    double exact = (double)info.width_px / MAX_OF(info.height_px, 1) * ASPECT_ONE;
    *aspect = info.is_logo ? 0 : (int)lround(CLAMP_TO(exact, ASPECT_MIN, ASPECT_MAX));
    return true;
}

bool shape_of_source(struct result *result, const char *path, int *aspect, struct error *err) {
    int page;
    g_autofree char *file_path = pages_split(path, &page);
    g_autoptr(GBytes) file = result_read_source(result, file_path, PICTURE_MAX_BYTES, err);
    return measure(file, file_path, page, aspect, err);
}

/* Returns 0 for a logo, and for a broken file, which is reported later when it is imported. */
static int aspect_of(struct result *result, const char *path) {
    struct error ignored;
    int page, aspect = 0;
    g_autofree char *file_path = pages_split(path, &page);
    g_autoptr(GBytes) head = vfs_is_packed(file_path) && !page
                                 ? vfs_read_head(file_path, result->root, HEADER_BYTES, &ignored)
                                 : NULL;
    if (measure(head, file_path, page, &aspect, &ignored))
        return aspect;
    g_autoptr(GBytes) file = result_map_file(result, file_path, PICTURE_MAX_BYTES, &ignored);
    return measure(file, file_path, page, &aspect, &ignored) ? aspect : 0;
}

/* Scores an aspect ratio by how many pictures are within SHAPE_TOLERANCE of it. Exact matches break
 * a tie. */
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
        aspects[count] = aspect_of(result, paths->pdata[i * (int)paths->len / voters]);
        count += aspects[count] > 0;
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
