#include "instruments/canvas.h"

#include <string.h>
#include <sys/mman.h>

#define SIDE_FOR_EACH_SCALE_PX 450

static size_t bytes_of(const struct canvas *canvas) {
    return picture_levels_bytes(canvas->picture.width_px, canvas->picture.height_px, 1);
}

void canvas_clear(struct canvas *canvas, struct forgetter forgetter) {
    if (canvas->pixels) {
        forgetter.forget(forgetter.context, &canvas->picture);
        munmap(canvas->pixels, bytes_of(canvas));
    }
    *canvas = (struct canvas){0};
}

void canvas_start(struct canvas *canvas, struct forgetter forgetter, int width_px, int height_px,
                  uint32_t color) {
    canvas_clear(canvas, forgetter);
    canvas->picture =
        (struct picture){picture_new_id(), width_px, height_px, .level_count = 1, .is_plain = true};
    /* The renderer releases a picture's pages after its upload, which would zero private memory. */
    void *pixels =
        mmap(NULL, bytes_of(canvas), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    canvas->picture.levels = canvas->pixels = pixels == MAP_FAILED ? NULL : pixels;
    canvas_fill(canvas, (struct rect){0, 0, width_px, height_px}, color);
}

void canvas_fill(struct canvas *canvas, struct rect rect, uint32_t color) {
    const uint8_t rgba[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255};
    int width_px = canvas->picture.width_px;
    int right_px = MIN_OF(rect.left_px + rect.width_px, width_px),
        bottom_px = MIN_OF(rect.top_px + rect.height_px, canvas->picture.height_px);
    for (int y = MAX_OF(rect.top_px, 0); canvas->pixels && y < bottom_px; y++) {
        uint8_t *row = canvas->pixels + (size_t)y * (size_t)width_px * 4;
        for (int x = MAX_OF(rect.left_px, 0); x < right_px; x++)
            memcpy(row + (size_t)x * 4, rgba, sizeof rgba);
    }
}

void canvas_write(struct canvas *canvas, int left_px, int top_px, int scale, uint32_t color,
                  const char *text) {
    for (; *text; text++, left_px += FONT_WIDTH * scale)
        for (int y = 0; y < FONT_HEIGHT; y++)
            for (int x = 0; x < FONT_WIDTH; x++)
                if (font_has_ink(*text, x, y))
                    canvas_fill(
                        canvas,
                        (struct rect){left_px + x * scale, top_px + y * scale, scale, scale},
                        color);
}

void canvas_label(struct canvas *canvas, struct place place, int scale, const char *text) {
    int dots = (int)strlen(text) * FONT_WIDTH + 3;
    scale = CLAMP_TO(place.area.width_px / dots, 1, scale);
    struct rect plate = place_align(place, dots * scale, (FONT_HEIGHT + 1) * scale);
    canvas_fill(canvas, plate, 0);
    canvas_write(canvas, plate.left_px + 2 * scale, plate.top_px + scale, scale, 0xffffff, text);
}

int canvas_scale_for(int width_px, int height_px) {
    return MAX_OF(MIN_OF(width_px, height_px) / SIDE_FOR_EACH_SCALE_PX, 1);
}

struct overlay canvas_overlay(const struct canvas *canvas, struct place place) {
    const struct picture *picture = &canvas->picture;
    return (struct overlay){canvas->pixels ? picture : NULL, 0,
                            place_align(place, picture->width_px, picture->height_px)};
}
