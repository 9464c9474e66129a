#include "picture/lettering.h"

#include <limits.h>
#include <stdlib.h>

#include "base/util.h"

/* A tile is judged as a whole. It must span a few strokes, so there is a size of tile for small
 * print and a size for headings. So many of each go into the picture's longer side. */
#define SMALL_TILES_ACROSS 40
#define LARGE_TILES_ACROSS 12
#define TILE_MIN_PX 12

/* Differences in one colour channel, out of 255. */
#define PLAIN_BELOW 12
#define MARK_FROM 32
#define INK_FROM 48
#define WHITE_WITHIN 10

#define INK_SHARE 0.03     /* the least share of a lettered tile that is ink */
#define INK_OVER_GRAIN 12  /* how far ink stands out, in units of the ground's grain */
#define STROKED_SHARE 0.15 /* of a lettered tile's rows have at least STROKE_EDGES edges */
#define STROKE_EDGES 4

/* Shares of the small tiles. A document has much print, or some print with plain areas round it. */
#define MUCH_PRINT 0.08
#define SOME_PRINT 0.015
#define PLAIN_AREAS 0.6

enum tile_kind {
    TILE_PLAIN,
    TILE_SHADED,
    TILE_MARKED,
    TILE_WHITE_INK, /* white lettering on a busy photo */
    TILE_PRINTED,   /* lettering of any colour on an even ground */
    TILE_KIND_COUNT,
};

static const uint8_t *row_of(const struct pixel_view *tile, int y) {
    return tile->pixels + (size_t)y * (size_t)tile->pitch;
}

/* The least value that this share of the counted values do not exceed. */
static int quantile(const int counts[256], int total, double share) {
    int value = 0;
    for (int sum = counts[0]; sum < share * total && value < 255;)
        sum += counts[++value];
    return value;
}

/* A stroke has hard edges, which most things in a photo lack. */
static bool has_strokes(const struct pixel_view *tile, int channel, int ground, int ink) {
    int stroked_rows = 0;
    for (int y = 0; y < tile->height_px; y++) {
        const uint8_t *value = row_of(tile, y) + channel;
        int edges = 0;
        bool is_in_ink = false;
        for (int x = 0; x < tile->width_px; x++, value += tile->channels) {
            bool is_ink = 8 * abs(*value - ground) > (is_in_ink ? 3 : 5) * ink;
            edges += x >= 2 && is_ink != is_in_ink &&
                     2 * abs(*value - *(value - (ptrdiff_t)2 * tile->channels)) >= ink;
            is_in_ink = is_ink;
        }
        stroked_rows += edges >= STROKE_EDGES;
    }
    return stroked_rows >= STROKED_SHARE * tile->height_px;
}

/* The ground is the median value. Medians are not upset by grain, or by a few stray pixels. */
static enum tile_kind judge_channel(const struct pixel_view *tile, int channel) {
    int counts[256] = {0}, distances[256] = {0}, total = tile->width_px * tile->height_px;
    for (int y = 0; y < tile->height_px; y++)
        for (int x = 0; x < tile->width_px; x++)
            counts[row_of(tile, y)[x * tile->channels + channel]]++;
    int ground = quantile(counts, total, 0.5);
    for (int value = 0; value < 256; value++)
        distances[abs(value - ground)] += counts[value];
    int grain = quantile(distances, total, 0.4), ink = quantile(distances, total, 1 - INK_SHARE),
        most = quantile(distances, total, 1);
    if (ink >= INK_FROM && ink >= INK_OVER_GRAIN * grain && has_strokes(tile, channel, ground, ink))
        return TILE_PRINTED;
    return most >= MARK_FROM ? TILE_MARKED : most >= PLAIN_BELOW ? TILE_SHADED : TILE_PLAIN;
}

static int whiteness_at(const struct pixel_view *tile, int x, int y) {
    const uint8_t *pixel = row_of(tile, y) + (size_t)x * (size_t)tile->channels;
    return MIN_OF(MIN_OF(pixel[0], pixel[1]), pixel[2]);
}

/* Lettering over a photo has no even ground, but its ink is one flat, light tone with hard edges.
 */
static bool has_white_ink(const struct pixel_view *tile) {
    int ink = 0, inked = 0, stroked_rows = 0;
    for (int y = 0; y < tile->height_px; y++)
        for (int x = 0; x < tile->width_px; x++)
            ink = MAX_OF(ink, whiteness_at(tile, x, y));
    for (int y = 0; y < tile->height_px; y++) {
        int edges = 0;
        for (int x = 0, before[2] = {0}; x < tile->width_px; x++) {
            int away = ink - whiteness_at(tile, x, y), earlier = before[x % 2];
            inked += away <= WHITE_WITHIN;
            edges += x >= 2 && MIN_OF(away, earlier) <= WHITE_WITHIN &&
                     MAX_OF(away, earlier) >= INK_FROM;
            before[x % 2] = away;
        }
        stroked_rows += edges >= 3 * STROKE_EDGES / 2; /* most edges are seen from two pixels */
    }
    return inked >= INK_SHARE * tile->width_px * tile->height_px &&
           stroked_rows >= STROKED_SHARE * tile->height_px;
}

static enum tile_kind judge(const struct pixel_view *tile) {
    enum tile_kind kind = TILE_PLAIN;
    for (int channel = 0; channel < 3 && kind != TILE_PRINTED; channel++) {
        enum tile_kind own = judge_channel(tile, channel);
        kind = MAX_OF(kind, own);
    }
    return kind == TILE_MARKED && has_white_ink(tile) ? TILE_WHITE_INK : kind;
}

struct area {
    int left_px, top_px, right_px, bottom_px;
};

/* Adds the area's tiles to counts, and returns their number. */
static int count_tiles(struct pixel_view view, int across, struct area area,
                       int counts[TILE_KIND_COUNT]) {
    int width_px = view.width_px, height_px = view.height_px;
    int right_px = MIN_OF(area.right_px, width_px), bottom_px = MIN_OF(area.bottom_px, height_px);
    int side_px = MAX_OF(MAX_OF(width_px, height_px) / across, TILE_MIN_PX), count = 0;
    struct pixel_view tile = view;
    for (int y = MAX_OF(area.top_px, 0); y < bottom_px; y += side_px) {
        for (int x = MAX_OF(area.left_px, 0); x < right_px; x += side_px, count++) {
            tile.pixels =
                view.pixels + (size_t)y * (size_t)tile.pitch + (size_t)x * (size_t)tile.channels;
            tile.width_px = MIN_OF(side_px, right_px - x);
            tile.height_px = MIN_OF(side_px, bottom_px - y);
            counts[judge(&tile)]++;
        }
    }
    return count;
}

bool lettering_makes_document(struct pixel_view view) {
    const struct area whole = {0, 0, INT_MAX, INT_MAX};
    int small[TILE_KIND_COUNT] = {0}, large[TILE_KIND_COUNT] = {0};
    int count = count_tiles(view, SMALL_TILES_ACROSS, whole, small);
    if (small[TILE_PRINTED] >= MUCH_PRINT * count)
        return true;
    if (small[TILE_PLAIN] < PLAIN_AREAS * count)
        return false;
    count_tiles(view, LARGE_TILES_ACROSS, whole, large);
    return small[TILE_PRINTED] >= SOME_PRINT * count || large[TILE_PRINTED] > 1;
}

bool lettering_is_within(struct pixel_view view, bool is_document, int left_px, int top_px,
                         struct size size) {
    struct area area = {left_px, top_px, left_px + size.width_px, top_px + size.height_px};
    int counts[TILE_KIND_COUNT] = {0};
    if (count_tiles(view, SMALL_TILES_ACROSS, area, counts) > 0 && !is_document) {
        count_tiles(view, LARGE_TILES_ACROSS, area, counts);
        /* A headline may have only one or two of its letters in the area. */
        area.left_px -= size.height_px / 2;
        area.right_px += size.height_px / 2;
        count_tiles(view, 1, area, counts);
    }
    return counts[TILE_PRINTED] + counts[TILE_WHITE_INK] + is_document * counts[TILE_MARKED] > 0;
}
