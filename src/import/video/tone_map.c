#include "video/tone_map.h"

#include <math.h>

#include "picture/cicp.h"

#define CELL_BITS 4 /* of a 10-bit value; grey then lies on the lattice's points */
#define CELL (1 << CELL_BITS)
#define SIDE (1024 / CELL + 1)
#define POINTS (SIDE * SIDE * SIDE)
#define FRACTION_BITS 4 /* of the results */

struct tone_map {
    uint16_t points[SIDE][SIDE][SIDE][3]; /* Y, U and V, by the source's U, V and Y */
};

static bool is_bt2020(const AVFrame *frame) {
    return frame->colorspace == AVCOL_SPC_BT2020_NCL || frame->colorspace == AVCOL_SPC_BT2020_CL;
}

/* As in browsers, the primaries of standard-definition video count as those of sRGB. */
static bool has_wide_primaries(const AVFrame *frame) {
    return frame->color_primaries == AVCOL_PRI_BT2020 ||
           frame->color_primaries == AVCOL_PRI_SMPTE431 ||
           frame->color_primaries == AVCOL_PRI_SMPTE432;
}

bool tone_map_is_needed(const AVFrame *frame) {
    return frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67 ||
           has_wide_primaries(frame) || is_bt2020(frame);
}

/* Writes the lattice's colours as 16-bit RGB, still in the source's transfer curve. */
static void fill_lattice(const AVFrame *frame, bool is_full_range, uint16_t *rgb) {
    bool is_bt601 =
        frame->colorspace == AVCOL_SPC_BT470BG || frame->colorspace == AVCOL_SPC_SMPTE170M;
    bool is_bt709 = frame->colorspace == AVCOL_SPC_BT709;
    float red_share = is_bt601 ? 0.299F : is_bt709 ? 0.2126F : 0.2627F;
    float blue_share = is_bt601 ? 0.114F : is_bt709 ? 0.0722F : 0.0593F;
    float black = is_full_range ? 0 : 64, luma_span = is_full_range ? 1023 : 876,
          chroma_span = is_full_range ? 1023 : 896;
    for (int i = 0; i < POINTS; i++) {
        int stored[] = {i % SIDE * CELL, i / (SIDE * SIDE) * CELL, i / SIDE % SIDE * CELL};
        float luma = ((float)stored[0] - black) / luma_span;
        float blue = luma + 2 * (1 - blue_share) * ((float)stored[1] - 512) / chroma_span;
        float red = luma + 2 * (1 - red_share) * ((float)stored[2] - 512) / chroma_span;
        const float own[] = {
            red, (luma - red_share * red - blue_share * blue) / (1 - red_share - blue_share), blue};
        for (int channel = 0; channel < 3; channel++)
            *rgb++ = (uint16_t)lroundf(CLAMP_TO(own[channel], 0, 1) * UINT16_MAX);
    }
}

static void store_as_bt709(const uint8_t *bytes, uint16_t *yuv) {
    const float rgb[] = {bytes[0], bytes[1], bytes[2]};
    float luma = 0.2126F * rgb[0] + 0.7152F * rgb[1] + 0.0722F * rgb[2];
    const float values[] = {16 + luma * 219 / 255, 128 + (rgb[2] - luma) / 1.8556F * 224 / 255,
                            128 + (rgb[0] - luma) / 1.5748F * 224 / 255};
    for (int i = 0; i < 3; i++)
        yuv[i] = (uint16_t)lroundf(values[i] * (1 << FRACTION_BITS));
}

struct tone_map *tone_map_create(const AVFrame *frame, bool is_full_range, double peak_nits) {
    g_autofree uint16_t *rgb = g_new(uint16_t, (size_t)3 * POINTS);
    fill_lattice(frame, is_full_range, rgb);
    bool is_wide = frame->color_primaries == AVCOL_PRI_UNSPECIFIED && is_bt2020(frame);
    struct cicp cicp = cicp_from_code_points(
        is_wide ? AVCOL_PRI_BT2020 : (int)frame->color_primaries, (int)frame->color_trc);
    cicp.peak_nits = peak_nits;
    cicp_to_srgb(&cicp, (struct deep_image){(uint8_t *)rgb, POINTS, 1, 6 * POINTS, 3, 16});
    struct tone_map *map = g_new(struct tone_map, 1);
    for (int i = 0; i < POINTS; i++)
        store_as_bt709((uint8_t *)rgb + (size_t)3 * i,
                       map->points[i / (SIDE * SIDE)][i / SIDE % SIDE][i % SIDE]);
    return map;
}

/* The four columns of the lattice around one U and V, along which only Y changes. */
struct columns {
    const uint16_t (*points[4])[3];
    int weights[4];
};

static struct columns columns_at(const struct tone_map *map, int u, int v) {
    u &= 1023;
    v &= 1023;
    int across = u % CELL, down = v % CELL;
    return (struct columns){{map->points[u / CELL][v / CELL], map->points[u / CELL + 1][v / CELL],
                             map->points[u / CELL][v / CELL + 1],
                             map->points[u / CELL + 1][v / CELL + 1]},
                            {(CELL - across) * (CELL - down), across * (CELL - down),
                             (CELL - across) * down, across * down}};
}

static inline uint8_t look_up(const struct columns *columns, unsigned luma, int channel) {
    const int bits = 3 * CELL_BITS + FRACTION_BITS;
    unsigned cell = luma % 1024 / CELL;
    int share = (int)(luma % CELL), below = 0, above = 0;
    for (int i = 0; i < 4; i++) {
        below += columns->weights[i] * columns->points[i][cell][channel];
        above += columns->weights[i] * columns->points[i][cell + 1][channel];
    }
    return (uint8_t)((below * (CELL - share) + above * share + (1 << (bits - 1))) >> bits);
}

static const uint16_t *row_of(const AVFrame *frame, int plane, int row) {
    return (const void *)(frame->data[plane] + (ptrdiff_t)row * frame->linesize[plane]);
}

void tone_map_apply(const struct tone_map *map, const AVFrame *from, uint8_t *const to[3],
                    const int pitches[3]) {
    for (int y = 0; y < from->height / 2; y++) {
        const uint16_t *lumas[] = {row_of(from, 0, 2 * y), row_of(from, 0, 2 * y + 1)};
        const uint16_t *us = row_of(from, 1, y), *vs = row_of(from, 2, y);
        for (int x = 0; x < from->width / 2; x++) {
            struct columns columns = columns_at(map, us[x], vs[x]);
            unsigned sum = 0;
            for (int i = 0; i < 4; i++) {
                unsigned luma = lumas[i / 2][2 * x + i % 2];
                to[0][(2 * y + i / 2) * pitches[0] + 2 * x + i % 2] = look_up(&columns, luma, 0);
                sum += luma;
            }
            for (int plane = 1; plane < 3; plane++)
                to[plane][y * pitches[plane] + x] = look_up(&columns, (sum + 2) / 4, plane);
        }
    }
}
