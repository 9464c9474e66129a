#include "picture/resample.h"

#include <math.h>
#include <string.h>

#include "base/util.h"

#define LOBES 3
#define WEIGHT_BITS 14
#define EXTRA_BITS 6 /* of precision, which a row keeps between the two passes */
#define BLOCK 16     /* loops of a fixed length are vectorised even at -O2 */

/* The pixels along one axis that make up one new pixel. */
struct taps {
    int first, count;
    int16_t *weights; /* they add up to 1 << WEIGHT_BITS */
};

static double lanczos(double x) {
    x = fabs(x) * M_PI;
    return x < 1e-9 ? 1 : x >= LOBES * M_PI ? 0 : LOBES * sin(x) * sin(x / LOBES) / (x * x);
}

/* Each weight is a step of the rounded running sum, so the rounding errors cancel. */
static void weigh(struct taps *taps, double centre, double stretch) {
    double total = 0, sum = 0;
    for (int i = 0; i < taps->count; i++)
        total += lanczos((taps->first + i - centre) / stretch);
    long before = 0;
    for (int i = 0; i < taps->count; i++) {
        sum += lanczos((taps->first + i - centre) / stretch);
        long after = lround(sum / total * (1 << WEIGHT_BITS));
        taps->weights[i] = (int16_t)(after - before);
        before = after;
    }
}

/* Returns the taps of each new pixel, which one g_free() releases; or NULL. */
static struct taps *plan(int from_px, int to_px) {
    double scale = (double)from_px / to_px, stretch = fmax(scale, 1);
    double reach = from_px == to_px ? 0 : LOBES * stretch;
    size_t most = (size_t)(2 * reach) + 2;
    struct taps *all = g_try_malloc0_n((size_t)to_px, sizeof *all + most * sizeof *all->weights);
    for (int i = 0; all && i < to_px; i++) {
        double centre = (i + 0.5) * scale - 0.5;
        int first = MAX_OF((int)ceil(centre - reach), 0),
            last = MIN_OF((int)floor(centre + reach), from_px - 1);
        all[i] =
            (struct taps){first, last - first + 1, (int16_t *)(all + to_px) + (size_t)i * most};
        weigh(&all[i], centre, stretch);
    }
    return all;
}

static void add_row(int32_t *restrict sums, const uint8_t *restrict row, size_t length,
                    int16_t weight) {
    size_t at = 0;
    for (; at + BLOCK <= length; at += BLOCK)
        for (size_t i = 0; i < BLOCK; i++)
            sums[at + i] += row[at + i] * weight;
    for (; at < length; at++)
        sums[at] += row[at] * weight;
}

static void mix_rows(const GdkPixbuf *from, const struct taps *taps, int32_t *sums, size_t length) {
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(from);
    const uint8_t *row = gdk_pixbuf_read_pixels(from) + (size_t)taps->first * pitch;
    memset(sums, 0, length * sizeof *sums);
    for (int i = 0; i < taps->count; i++, row += pitch)
        add_row(sums, row, length, taps->weights[i]);
}

static uint8_t rounded(int32_t sum) {
    sum = (sum + (1 << (WEIGHT_BITS + EXTRA_BITS - 1))) >> (WEIGHT_BITS + EXTRA_BITS);
    return (uint8_t)CLAMP_TO(sum, 0, 255);
}

static void mix_columns(const int32_t *sums, int channels, const struct taps *columns, int count,
                        uint8_t *out) {
    for (const struct taps *taps = columns; taps < columns + count; taps++) {
        const int32_t *in = sums + (size_t)taps->first * (size_t)channels;
        int32_t red = 0, green = 0, blue = 0;
        for (int i = 0; i < taps->count; i++, in += channels) {
            red += (in[0] >> (WEIGHT_BITS - EXTRA_BITS)) * taps->weights[i];
            green += (in[1] >> (WEIGHT_BITS - EXTRA_BITS)) * taps->weights[i];
            blue += (in[2] >> (WEIGHT_BITS - EXTRA_BITS)) * taps->weights[i];
        }
        *out++ = rounded(red);
        *out++ = rounded(green);
        *out++ = rounded(blue);
    }
}

GdkPixbuf *resample(const GdkPixbuf *from, struct size size) {
    int width_px = gdk_pixbuf_get_width(from), channels = gdk_pixbuf_get_n_channels(from);
    size_t length = (size_t)width_px * (size_t)channels;
    g_autofree struct taps *columns = plan(width_px, size.width_px),
                           *rows = plan(gdk_pixbuf_get_height(from), size.height_px);
    g_autofree int32_t *sums = g_try_new(int32_t, length);
    GdkPixbuf *to = columns && rows && sums ? gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8,
                                                             size.width_px, size.height_px)
                                            : NULL;
    for (int y = 0; to && y < size.height_px; y++) {
        mix_rows(from, &rows[y], sums, length);
        mix_columns(sums, channels, columns, size.width_px,
                    gdk_pixbuf_get_pixels(to) + (size_t)y * (size_t)gdk_pixbuf_get_rowstride(to));
    }
    return to;
}
