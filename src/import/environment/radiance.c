/* Reads Radiance RGBE pictures. A row holds either plain pixels or, if it starts with the bytes 2
 * 2, one run-length encoded channel after another. */
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "environment/panorama.h"

#define SIDE_MAX_PX 32767
#define MEGAPIXELS_MAX 150 /* enough for a 16K panorama */
#define LIGHT_MAX 1e6F

struct reader {
    const uint8_t *next, *end;
    int width, height;
};

static bool read_line(struct reader *reader, char line[256]) {
    const uint8_t *end = memchr(reader->next, '\n', (size_t)(reader->end - reader->next));
    if (!end)
        return false;
    text_format(line, 256, "%.*s", (int)MIN(end - reader->next, 255), (const char *)reader->next);
    g_strchomp(line);
    reader->next = end + 1;
    return true;
}

static bool read_header(struct reader *reader, struct error *err) {
    char line[256], *rest;
    if (!read_line(reader, line) || !g_str_has_prefix(line, "#?"))
        return error_set(err, "this is not a Radiance picture; save it as .hdr");
    while (read_line(reader, line) && line[0])
        if (g_str_has_prefix(line, "FORMAT=") && strcmp(line, "FORMAT=32-bit_rle_rgbe") != 0)
            return error_set(err, "its colours are not RGB; save it again as RGBE");
    if (!read_line(reader, line))
        return error_set(err, "the file is cut short; copy it again");
    long height = g_str_has_prefix(line, "-Y ") ? strtol(line + 3, &rest, 10) : 0;
    long width = height > 0 && g_str_has_prefix(rest, " +X ") ? strtol(rest + 4, NULL, 10) : 0;
    if (width <= 0)
        return error_set(err, "its size is not given as -Y height +X width; save it again");
    if (MAX(width, height) > SIDE_MAX_PX || width * height > MEGAPIXELS_MAX * 1000000L)
        return error_set(err, "it is over the limit of %d megapixels; save a smaller copy",
                         MEGAPIXELS_MAX);
    reader->width = (int)width;
    reader->height = (int)height;
    return true;
}

static bool read_channel(struct reader *reader, uint8_t *out) {
    for (int x = 0; x < reader->width;) {
        int code = reader->next < reader->end ? *reader->next++ : 0;
        int count = code > 128 ? code - 128 : code, bytes = code > 128 ? 1 : count;
        if (count == 0 || x + count > reader->width || reader->end - reader->next < bytes)
            return false;
        for (int i = 0; i < count; i++)
            out[4 * (size_t)x++] = reader->next[code > 128 ? 0 : i];
        reader->next += bytes;
    }
    return true;
}

static bool read_row(struct reader *reader, uint8_t *row) {
    const uint8_t *at = reader->next;
    size_t left = (size_t)(reader->end - at), size = 4 * (size_t)reader->width;
    if (left >= 4 && at[0] == 2 && at[1] == 2 && (at[2] << 8 | at[3]) == reader->width) {
        reader->next += 4;
        return read_channel(reader, row) && read_channel(reader, row + 1) &&
               read_channel(reader, row + 2) && read_channel(reader, row + 3);
    }
    reader->next += MIN(left, size);
    memcpy(row, at, MIN(left, size));
    return left >= size;
}

/* first_under() and end_under() give the range of source pixels that one pixel of the panorama
 * covers. The range is never empty. */
static int first_under(int at, int side, int source_side) {
    return at * source_side / side;
}

static int end_under(int at, int side, int source_side) {
    return MAX(first_under(at + 1, side, source_side), first_under(at, side, source_side) + 1);
}

static void add_row(const uint8_t *row, int width, const float scales[256], float share,
                    vec3 *out) {
    for (int x = 0; x < PANORAMA_WIDTH; x++) {
        int first = first_under(x, PANORAMA_WIDTH, width),
            end = end_under(x, PANORAMA_WIDTH, width);
        for (const uint8_t *pixel = row + 4 * (size_t)first; pixel < row + 4 * (size_t)end;
             pixel += 4)
            glm_vec3_muladds((vec3){pixel[0], pixel[1], pixel[2]},
                             scales[pixel[3]] * share / (float)(end - first), out[x]);
    }
}

bool panorama_read(const uint8_t *bytes, size_t size, struct panorama *panorama,
                   struct error *err) {
    struct reader reader = {.next = bytes, .end = bytes + size};
    if (!read_header(&reader, err))
        return false;
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = fminf(ldexpf(1, exponent - 128), LIGHT_MAX) / 255;
    g_autofree uint8_t *row = g_malloc0_n((size_t)reader.width, 4);
    memset(panorama, 0, sizeof *panorama);
    for (int y = 0, rows_read = 0; y < PANORAMA_HEIGHT; y++) {
        int first = first_under(y, PANORAMA_HEIGHT, reader.height),
            end = end_under(y, PANORAMA_HEIGHT, reader.height);
        for (int source = first; source < end; source++) {
            for (; rows_read <= source; rows_read++)
                if (!read_row(&reader, row))
                    return error_set(err, "the file is cut short or damaged; copy it again");
            add_row(row, reader.width, scales, 1 / (float)(end - first), panorama->light[y]);
        }
    }
    return true;
}
