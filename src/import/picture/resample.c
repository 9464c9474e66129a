#include "picture/resample.h"

#include <math.h>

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

/* Mixes count values of each row, from start on. The result has EXTRA_BITS of fraction. */
static inline void mix_block(const uint8_t *start, size_t pitch, const struct taps *taps,
                             size_t count, int16_t *mixed) {
    int32_t sums[BLOCK] = {0};
    for (int row = 0; row < taps->count; row++, start += pitch)
        for (size_t i = 0; i < count; i++)
            sums[i] += start[i] * taps->weights[row];
    for (size_t i = 0; i < count; i++)
        mixed[i] = (int16_t)(sums[i] >> (WEIGHT_BITS - EXTRA_BITS));
}

static void mix_rows(const GdkPixbuf *from, const struct taps *taps, int16_t *mixed,
                     size_t length) {
    size_t pitch = (size_t)gdk_pixbuf_get_rowstride(from), at = 0;
    const uint8_t *row = gdk_pixbuf_read_pixels(from) + (size_t)taps->first * pitch;
    for (; at + BLOCK <= length; at += BLOCK)
        mix_block(row + at, pitch, taps, BLOCK, mixed + at);
    mix_block(row + at, pitch, taps, length - at, mixed + at);
}

static uint8_t rounded(int32_t sum) {
    sum = (sum + (1 << (WEIGHT_BITS + EXTRA_BITS - 1))) >> (WEIGHT_BITS + EXTRA_BITS);
    return (uint8_t)CLAMP_TO(sum, 0, 255);
}

/* Four channels at once are quicker than three, so mixed has a spare value at its end. */
static void mix_columns(const int16_t *mixed, int channels, const struct taps *columns, int count,
                        uint8_t *out) {
    for (const struct taps *taps = columns; taps < columns + count; taps++) {
        const int16_t *in = mixed + (size_t)taps->first * (size_t)channels;
        int32_t sums[4] = {0};
        for (int tap = 0; tap < taps->count; tap++, in += channels)
            for (int i = 0; i < 4; i++)
                sums[i] += in[i] * taps->weights[tap];
        for (int i = 0; i < 3; i++)
            *out++ = rounded(sums[i]);
    }
}

GdkPixbuf *resample(const GdkPixbuf *from, struct size size) {
    int width_px = gdk_pixbuf_get_width(from), channels = gdk_pixbuf_get_n_channels(from);
    if (width_px == size.width_px && gdk_pixbuf_get_height(from) == size.height_px)
        return gdk_pixbuf_copy(from);
    size_t length = (size_t)width_px * (size_t)channels;
    g_autofree struct taps *columns = plan(width_px, size.width_px),
                           *rows = plan(gdk_pixbuf_get_height(from), size.height_px);
    g_autofree int16_t *mixed = g_try_new0(int16_t, length + 1);
    GdkPixbuf *to = columns && rows && mixed ? gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8,
                                                              size.width_px, size.height_px)
                                             : NULL;
    for (int y = 0; to && y < size.height_px; y++) {
        mix_rows(from, &rows[y], mixed, length);
        mix_columns(mixed, channels, columns, size.width_px,
                    gdk_pixbuf_get_pixels(to) + (size_t)y * (size_t)gdk_pixbuf_get_rowstride(to));
    }
    return to;
}
