#include "instruments/hud.h"

#define COLUMNS 34
#define LINES 4
/* These are in dots of the font. */
#define BORDER 3
#define GRAPH_WIDTH (COLUMNS * FONT_WIDTH)
#define GRAPH_FRAME 6 /* the height of a frame that is on time */
#define GRAPH_HEIGHT (3 * GRAPH_FRAME)

#define BACKGROUND 0x101216
#define INK 0xffffff
#define ON_TIME 0x40c860
#define LATE 0xff4838

/* The figures cover the last second. */
static void describe_rate(const struct screen_facts *facts, char *out, size_t size) {
    int64_t total_ns = 0, longest_ns = 0, own_ns;
    int count = 0;
    for (; total_ns < NS_PER_S && (own_ns = frame_stats_interval_ns(facts->stats, count));
         count++) {
        total_ns += own_ns;
        longest_ns = MAX_OF(longest_ns, own_ns);
    }
    if (facts->is_moving && count > 0)
        text_format(out, size, "%.1f fps, longest %.1f ms",
                    (double)count * NS_PER_S / (double)total_ns, (double)longest_ns / NS_PER_MS);
    else
        text_format(out, size, "%s", facts->stats ? "still: no frames are needed" : "no display");
}

/* One bar for each frame, with the newest on the right. */
static void draw_graph(struct canvas *canvas, int scale, const struct screen_facts *facts) {
    int bottom = BORDER + LINES * FONT_HEIGHT + GRAPH_HEIGHT;
    int64_t frame_ns = facts->period_ns * facts->divisor;
    for (int age = 0; age < GRAPH_WIDTH; age++) {
        int64_t own_ns = frame_stats_interval_ns(facts->stats, age);
        int height = (int)MIN_OF((own_ns * GRAPH_FRAME + frame_ns / 2) / frame_ns, GRAPH_HEIGHT);
        canvas_fill(canvas,
                    (struct rect){(BORDER + GRAPH_WIDTH - 1 - age) * scale,
                                  (bottom - height) * scale, scale, height * scale},
                    own_ns > frame_ns + facts->period_ns / 2 ? LATE : ON_TIME);
    }
}

void hud_paint(struct canvas *canvas, struct forgetter forgetter, int scale,
               const struct screen_facts *facts, struct temperature temperature) {
    char lines[LINES][COLUMNS + 1];
    text_format(lines[0], sizeof *lines, "%s", facts->renderer);
    text_format(lines[1], sizeof *lines, "%s", facts->title);
    describe_rate(facts, lines[2], sizeof *lines);
    text_format(lines[3], sizeof *lines, "%llu missed flips, ",
                facts->stats ? (unsigned long long)facts->stats->missed : 0);
    if (temperature.is_known)
        text_append(lines[3], sizeof *lines, "%.1f C", temperature.hottest_c);
    else
        text_append(lines[3], sizeof *lines, "no temperature");

    canvas_start(canvas, forgetter, (GRAPH_WIDTH + 2 * BORDER) * scale,
                 (LINES * FONT_HEIGHT + GRAPH_HEIGHT + 2 * BORDER) * scale, BACKGROUND);
    for (int i = 0; i < LINES; i++)
        canvas_write(canvas, BORDER * scale, (BORDER + i * FONT_HEIGHT) * scale, scale, INK,
                     lines[i]);
    draw_graph(canvas, scale, facts);
    if (facts->quality)
        canvas_write(canvas, BORDER * scale, (BORDER + LINES * FONT_HEIGHT) * scale, scale, INK,
                     facts->quality);
}
