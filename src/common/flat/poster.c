#include "flat/poster.h"

#include <string.h>
#include <wchar.h>

bool poster_parse(const uint8_t *bytes, size_t size, struct poster *poster, struct error *err) {
    struct poster_header *header = &poster->header;
    if (size < sizeof *header)
        return error_set(err, "the kept frame is cut short");
    memcpy(header, bytes, sizeof *header);
    poster->pixels = (const uint32_t *)(const void *)(bytes + sizeof *header);
    return (header->left_px + header->width_px <= header->screen_width_px &&
            header->top_px + header->height_px <= header->screen_height_px &&
            size - sizeof *header == UINT64_C(4) * header->width_px * header->height_px) ||
           error_set(err, "the kept frame has an impossible size");
}

static uint32_t pixel_at(const struct image *frame, int x, int y) {
    const uint8_t *rgba = frame->pixels + 4 * ((size_t)y * (size_t)frame->width_px + (size_t)x);
    return 0xff000000 | (uint32_t)rgba[0] << 16 | (uint32_t)rgba[1] << 8 | rgba[2];
}

size_t poster_encode(const struct image *frame, uint64_t key, uint8_t *body) {
    uint32_t background = pixel_at(frame, 0, 0);
    int left = frame->width_px, right = 0, top = frame->height_px, bottom = 0;
    for (int y = 0; y < frame->height_px; y++) {
        for (int x = 0; x < frame->width_px; x++) {
            if (pixel_at(frame, x, y) != background) {
                left = MIN_OF(left, x);
                right = MAX_OF(right, x + 1);
                top = MIN_OF(top, y);
                bottom = y + 1;
            }
        }
    }
    struct poster_header header = {key,
                                   (uint16_t)frame->width_px,
                                   (uint16_t)frame->height_px,
                                   (uint16_t)left,
                                   (uint16_t)top,
                                   (uint16_t)MAX_OF(right - left, 0),
                                   (uint16_t)MAX_OF(bottom - top, 0),
                                   background};
    memcpy(body, &header, sizeof header);
    size_t size = sizeof header;
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++, size += 4)
            memcpy(body + size, &(uint32_t){pixel_at(frame, x, y)}, 4);
    return size;
}

/* wmemset() is the C library's fast fill of 32-bit words. */
static void fill(uint8_t *row, int from, int to, uint32_t color) {
    _Static_assert(sizeof(wchar_t) == sizeof color, "wchar_t is one pixel");
    wmemset((wchar_t *)(void *)row + from, (wchar_t)color, (size_t)(to - from));
}

void poster_draw(const struct poster *poster, uint8_t *screen, size_t pitch) {
    const struct poster_header *header = &poster->header;
    const uint32_t *in = poster->pixels;
    for (int y = 0; y < header->screen_height_px; y++, screen += pitch) {
        int width =
            y >= header->top_px && y < header->top_px + header->height_px ? header->width_px : 0;
        fill(screen, 0, header->left_px, header->background);
        memcpy(screen + 4 * (size_t)header->left_px, in, 4 * (size_t)width);
        fill(screen, header->left_px + width, header->screen_width_px, header->background);
        in += width;
    }
}
