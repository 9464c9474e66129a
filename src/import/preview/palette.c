/* Pixels are counted into cells of similar colour. The group of cells with the greatest squared
 * error is then split at its mean, until there are enough groups. */
#include "preview/palette.h"

#include <glib.h>

#define CELL_BITS 6

struct cell {
    double sums[3], count;
    uint32_t key;
};

struct group {
    struct cell *cells;
    size_t count;
    double mean[3], error;
    int widest; /* the channel with the greatest variance */
};

static uint32_t key_of(const uint8_t *pixel) {
    uint32_t key = 0;
    for (int c = 0; c < 3; c++)
        key = key << CELL_BITS | pixel[c] >> (8 - CELL_BITS);
    return key;
}

static struct group group_of(struct cell *cells, size_t count) {
    struct group group = {.cells = cells, .count = count};
    double pixels = 0, squares[3] = {0};
    for (const struct cell *cell = cells; cell < cells + count; cell++) {
        pixels += cell->count;
        for (int c = 0; c < 3; c++) {
            group.mean[c] += cell->sums[c];
            squares[c] += cell->sums[c] * cell->sums[c] / cell->count;
        }
    }
    for (int c = 0; c < 3; c++) {
        squares[c] -= group.mean[c] * group.mean[c] / pixels;
        group.mean[c] /= pixels;
        group.error += count > 1 ? squares[c] : 0;
        group.widest = squares[c] > squares[group.widest] ? c : group.widest;
    }
    return group;
}

/* Leaves the cells below the mean in *group, and returns a new group of the other cells. */
static struct group split(struct group *group) {
    struct cell *cells = group->cells;
    size_t lower = 0, count = group->count;
    for (size_t i = 0; i < count; i++) {
        struct cell cell = cells[i];
        if (cell.sums[group->widest] / cell.count < group->mean[group->widest]) {
            cells[i] = cells[lower];
            cells[lower++] = cell;
        }
    }
    lower = CLAMP(lower, 1, count - 1);
    *group = group_of(cells, lower);
    return group_of(cells + lower, count - lower);
}

void palette_choose(const uint8_t *pixels, size_t count, GifColorType palette[PALETTE_SIZE],
                    GifByteType *indices) {
    /* Indexed by key. It first holds each cell's index plus one, and later the cell's group. */
    g_autofree uint32_t *table = g_new0(uint32_t, 1 << 3 * CELL_BITS);
    g_autoptr(GArray) cells = g_array_new(FALSE, TRUE, sizeof(struct cell));
    for (const uint8_t *pixel = pixels; pixel < pixels + 4 * count; pixel += 4) {
        uint32_t key = key_of(pixel);
        if (!table[key])
            table[key] = g_array_set_size(cells, cells->len + 1)->len;
        struct cell *cell = &g_array_index(cells, struct cell, table[key] - 1);
        cell->key = key;
        cell->count++;
        for (int c = 0; c < 3; c++)
            cell->sums[c] += pixel[c];
    }

    struct group groups[PALETTE_SIZE] = {group_of((struct cell *)(void *)cells->data, cells->len)};
    for (int used = 1; used < PALETTE_SIZE; used++) {
        struct group *worst = groups;
        for (struct group *group = groups; group < groups + used; group++)
            worst = group->error > worst->error ? group : worst;
        if (worst->count > 1)
            groups[used] = split(worst);
    }
    for (int i = 0; i < PALETTE_SIZE; i++) {
        const double *mean = groups[i].mean;
        palette[i] = (GifColorType){(GifByteType)(mean[0] + 0.5), (GifByteType)(mean[1] + 0.5),
                                    (GifByteType)(mean[2] + 0.5)};
        for (size_t j = 0; j < groups[i].count; j++)
            table[groups[i].cells[j].key] = (uint32_t)i;
    }
    for (size_t i = 0; i < count; i++)
        indices[i] = (GifByteType)table[key_of(pixels + 4 * i)];
}
