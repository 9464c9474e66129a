#include "catalog/catalog_shapes.h"

#include "catalog/catalog_texts.h"

#define ALL_UP_TO 48 /* in a folder of so many pictures, each picture is measured */
#define SAMPLE_SIZE 16

static void add_own(struct result *result, guint index, struct picture_shape shape) {
    char text[32];
    text_format(text, sizeof text, "%u %.0f", index, shape_for_screen(shape) * ASPECT_ONE);
    catalog_record(result, TAG_OWN_SHAPE, text);
}

/* Scores an aspect ratio by how many pictures have that shape. Exact matches break a tie. */
static int count_support(const int *aspects, int count, int aspect) {
    int support = 0;
    for (int i = 0; i < count; i++)
        support += is_same_shape(aspects[i], aspect) * (ALL_UP_TO + 1) + (aspects[i] == aspect);
    return support;
}

static void add_commonest(struct result *result, const int *aspects, int count) {
    int commonest = 0, most = 0;
    for (int i = 0; i < count; i++) {
        int support = count_support(aspects, count, aspects[i]);
        commonest = support > most ? aspects[i] : commonest;
        most = MAX_OF(most, support);
    }
    char text[16];
    text_format(text, sizeof text, "%d", commonest);
    if (commonest)
        catalog_record(
            result, 2 * (most / (ALL_UP_TO + 1)) > count ? TAG_SHARED_SHAPE : TAG_COMMONEST_SHAPE,
            text);
}

void catalog_shapes_add(struct result *result, const GArray *sources, int *budget) {
    g_autoptr(GArray) indices = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < sources->len; i++)
        if (g_array_index(sources, struct shape_source, i).path)
            g_array_append_val(indices, i);
    int all = (int)indices->len, wanted = all <= ALL_UP_TO ? all : SAMPLE_SIZE;
    int measured = *budget > SHAPE_BUDGET / 2 ? wanted : MIN_OF(wanted, *budget > 0);
    *budget -= measured;
    int aspects[ALL_UP_TO] = {0}, photos = 0;
    for (int i = 0; i < measured; i++) {
        guint index = g_array_index(indices, guint, i * all / measured);
        struct shape_source source = g_array_index(sources, struct shape_source, index);
        struct picture_shape shape =
            source.known.aspect > 0 ? source.known : shape_of(result, source.path);
        add_own(result, index, shape);
        aspects[photos] = shape_as_box(shape);
        photos += aspects[photos] > 0;
    }
    add_commonest(result, aspects, photos);
}

void catalog_shapes_add_one(struct result *result, struct picture_shape shape) {
    int aspect = shape_as_box(shape);
    add_own(result, 0, shape);
    add_commonest(result, &aspect, aspect > 0);
}
