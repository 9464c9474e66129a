#include "instruments/patterns.h"

#include <math.h>

#define WHITE 0xffffffU
#define GREY(level) (0x010101U * (uint32_t)(level))
#define MARGINS_SHOWN 5
#define GRID_ACROSS 9 /* squares along the shorter side */
#define BAR_STEPS 240 /* across the screen */

struct sheet {
    struct canvas *canvas;
    int width_px, height_px, scale;
};

/* Divides an area into equal columns and rows, with no pixel left over. */
static struct rect cell_of(struct rect area, int column, int columns, int row, int rows) {
    int left_px = area.width_px * column / columns, top_px = area.height_px * row / rows;
    return (struct rect){area.left_px + left_px, area.top_px + top_px,
                         area.width_px * (column + 1) / columns - left_px,
                         area.height_px * (row + 1) / rows - top_px};
}

static struct rect whole(struct sheet sheet) {
    return (struct rect){0, 0, sheet.width_px, sheet.height_px};
}

static void fill_and_name(struct sheet sheet, struct rect rect, uint32_t color, const char *name) {
    canvas_fill(sheet.canvas, rect, color);
    canvas_label(sheet.canvas, (struct place){rect, ALIGN_MIDDLE, ALIGN_END}, sheet.scale, name);
}

static void paint_bars(struct sheet sheet) {
    static const struct {
        uint32_t color;
        const char *name;
    } bars[] = {{0xffffff, "white"}, {0xffff00, "yellow"},  {0x00ffff, "cyan"},
                {0x00ff00, "green"}, {0xff00ff, "magenta"}, {0xff0000, "red"},
                {0x0000ff, "blue"},  {0x000000, "black"}};
    static const int steps[] = {0, 4, 8, 12, 16, 20, 24, 32};
    for (int i = 0; i < COUNT_OF(bars); i++) {
        struct rect column = cell_of(whole(sheet), i, COUNT_OF(bars), 0, 1), bar = column;
        bar.height_px = cell_of(column, 0, 1, 4, 6).top_px;
        fill_and_name(sheet, bar, bars[i].color, bars[i].name);
        for (int is_light = 0; is_light < 2; is_light++) {
            int level = is_light ? 255 - steps[i] : steps[i];
            char name[8];
            text_format(name, sizeof name, "%d", level);
            fill_and_name(sheet, cell_of(column, 0, 1, 4 + is_light, 6), GREY(level), name);
        }
    }
}

static void paint_ramp(struct sheet sheet) {
    static const uint32_t channels[] = {0x010101, 0x010000, 0x000100, 0x000001};
    for (int row = 0; row < COUNT_OF(channels); row++)
        for (int level = 0; level < 256; level++)
            canvas_fill(sheet.canvas, cell_of(whole(sheet), level, 256, row, COUNT_OF(channels)),
                        channels[row] * (uint32_t)level);
}

static void paint_pixels(struct sheet sheet) {
    for (int y = 0; y < sheet.height_px; y++) {
        for (int x = 0; x < sheet.width_px; x++) {
            bool is_right = x >= sheet.width_px / 2, is_lower = y >= sheet.height_px / 2;
            int phase = is_right == is_lower ? x : is_right ? y : x + y;
            if (phase % 2 == 0)
                canvas_fill(sheet.canvas, (struct rect){x, y, 1, 1}, WHITE);
        }
    }
}

static void draw_frame(struct sheet sheet, int across_px, int down_px, uint32_t color) {
    int width_px = sheet.width_px - 2 * across_px, height_px = sheet.height_px - 2 * down_px;
    for (int end = 0; end < 2; end++) {
        canvas_fill(sheet.canvas,
                    (struct rect){across_px, down_px + end * (height_px - 1), width_px, 1}, color);
        canvas_fill(sheet.canvas,
                    (struct rect){across_px + end * (width_px - 1), down_px, 1, height_px}, color);
    }
}

static void draw_grid_and_circle(struct sheet sheet) {
    int side_px = MAX_OF(MIN_OF(sheet.width_px, sheet.height_px) / GRID_ACROSS, 2);
    for (int x = sheet.width_px / 2 % side_px; x < sheet.width_px; x += side_px)
        canvas_fill(sheet.canvas, (struct rect){x, 0, 1, sheet.height_px}, GREY(96));
    for (int y = sheet.height_px / 2 % side_px; y < sheet.height_px; y += side_px)
        canvas_fill(sheet.canvas, (struct rect){0, y, sheet.width_px, 1}, GREY(96));
    int radius_px = 3 * side_px, dots = 8 * radius_px;
    for (int i = 0; i < dots; i++) {
        int x = sheet.width_px / 2 + (int)lround(radius_px * cos(2 * M_PI * i / dots)),
            y = sheet.height_px / 2 + (int)lround(radius_px * sin(2 * M_PI * i / dots));
        canvas_fill(sheet.canvas, (struct rect){x - 1, y - 1, 3, 3}, WHITE);
    }
}

/* Each numbered frame lies where the picture would end with that display.margin. */
static void paint_geometry(struct sheet sheet) {
    draw_grid_and_circle(sheet);
    struct rect inner = whole(sheet);
    for (int percent = 0; percent <= MARGINS_SHOWN; percent++) {
        const struct viewport margin = {.margin_percent = percent};
        int across_px = viewport_margin_px(&margin, sheet.width_px),
            down_px = viewport_margin_px(&margin, sheet.height_px);
        draw_frame(sheet, across_px, down_px, percent ? 0xffff00 : WHITE);
        inner = (struct rect){across_px + 1, down_px + 1, sheet.width_px - 2 * across_px - 2,
                              sheet.height_px - 2 * down_px - 2};
    }
    for (int percent = 1; percent <= MARGINS_SHOWN; percent++) {
        struct rect row = cell_of(whole(sheet), 0, 1, 1 + percent, MARGINS_SHOWN + 4);
        row.left_px =
            viewport_margin_px(&(struct viewport){.margin_percent = percent}, sheet.width_px) + 1;
        canvas_label(sheet.canvas, (struct place){row, ALIGN_START, ALIGN_MIDDLE}, sheet.scale,
                     (char[]){(char)('0' + percent), '%', '\0'});
    }
    canvas_label(sheet.canvas, (struct place){inner, ALIGN_START, ALIGN_START}, sheet.scale,
                 "top left");
}

static int step_px(int width_px) {
    return MAX_OF(width_px / BAR_STEPS, 1);
}

static void paint_motion(struct sheet sheet) {
    for (int x = 0; x < sheet.width_px; x += 10 * step_px(sheet.width_px))
        canvas_fill(sheet.canvas, (struct rect){x, 0, 1, sheet.height_px}, GREY(64));
}

struct rect pattern_bar(int width_px, int height_px, int64_t refresh) {
    int step = step_px(width_px);
    return (struct rect){(int)(refresh % (width_px / step)) * step, 0, 5 * step, height_px};
}

void pattern_paint(enum pattern pattern, struct canvas *canvas, const char *title) {
    static void (*const painters[])(struct sheet) = {[PATTERN_BARS] = paint_bars,
                                                     [PATTERN_RAMP] = paint_ramp,
                                                     [PATTERN_PIXELS] = paint_pixels,
                                                     [PATTERN_GEOMETRY] = paint_geometry,
                                                     [PATTERN_MOTION] = paint_motion};
    int width_px = canvas->picture.width_px, height_px = canvas->picture.height_px;
    struct sheet sheet = {canvas, width_px, height_px, canvas_scale_for(width_px, height_px)};
    painters[pattern](sheet);
    canvas_label(canvas, (struct place){whole(sheet), ALIGN_MIDDLE, ALIGN_MIDDLE}, 2 * sheet.scale,
                 title);
}
