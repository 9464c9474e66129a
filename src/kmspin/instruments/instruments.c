#include "instruments/instruments.h"

#include <string.h>

#include "instruments/patterns.h"

#define TEMPERATURE_EVERY_NS (2 * NS_PER_S)
#define BANNER_LINES_MAX 8
#define BANNER_COLOR 0x101216
#define BANNER_INK 0xffd24a

static void clear_screen(struct screen_instruments *own, struct forgetter forgetter) {
    struct canvas *const all[] = {&own->pattern, &own->bar, &own->banner, &own->hud};
    for (int i = 0; i < COUNT_OF(all); i++)
        canvas_clear(all[i], forgetter);
    *own = (struct screen_instruments){0};
}

void instruments_clear(struct instruments *instruments) {
    for (int i = 0; i < INSTRUMENTED_SCREENS_MAX; i++)
        clear_screen(&instruments->screens[i], instruments->forgetter);
}

bool instruments_set(struct instruments *instruments, enum pattern pattern, bool has_hud,
                     const char *banner) {
    bool has_changed = pattern != instruments->pattern || has_hud != instruments->has_hud ||
                       strncmp(banner, instruments->banner, sizeof instruments->banner - 1) != 0;
    instruments->pattern = pattern;
    instruments->has_hud = has_hud;
    text_format(instruments->banner, sizeof instruments->banner, "%s", banner);
    return has_changed;
}

/* A new screen takes the place that has been unused for longest. */
static struct screen_instruments *find_screen(struct instruments *instruments,
                                              uint32_t connector_id) {
    struct screen_instruments *oldest = instruments->screens;
    for (int i = 0; i < INSTRUMENTED_SCREENS_MAX; i++) {
        struct screen_instruments *own = &instruments->screens[i];
        if (own->connector_id == connector_id)
            return own;
        oldest = own->used_at_ns < oldest->used_at_ns ? own : oldest;
    }
    clear_screen(oldest, instruments->forgetter);
    oldest->connector_id = connector_id;
    return oldest;
}

/* Returns whether something with this text and number, on this screen, has yet to be painted. */
static bool take_key(uint64_t *key, const char *text, int number, struct rect screen) {
    uint64_t before = *key;
    *key = hash_text(hash_bytes(HASH_START + (uint64_t)number, &screen, sizeof screen), text);
    return *key != before;
}

static void paint_pattern(const struct instruments *instruments, struct screen_instruments *own,
                          const struct screen_facts *facts, struct rect screen) {
    enum pattern pattern = instruments->pattern;
    if (!take_key(&own->pattern_key, facts->title, (int)pattern, screen))
        return;
    canvas_clear(&own->pattern, instruments->forgetter);
    canvas_clear(&own->bar, instruments->forgetter);
    if (pattern == PATTERN_NONE)
        return;
    canvas_start(&own->pattern, instruments->forgetter, screen.width_px, screen.height_px, 0);
    pattern_paint(pattern, &own->pattern, facts->title);
    struct rect bar = pattern_bar(screen.width_px, screen.height_px, 0);
    if (pattern == PATTERN_MOTION)
        canvas_start(&own->bar, instruments->forgetter, bar.width_px, bar.height_px, 0xffffff);
}

/* The length of the next line, which ends at a space if it can. */
static int line_length(const char *text, int columns) {
    int length = (int)strlen(text);
    if (length <= columns)
        return length;
    const char *space = memrchr(text, ' ', (size_t)columns + 1);
    return space && space - text > columns / 2 ? (int)(space - text) : columns;
}

/* Returns the number of lines. */
static int wrap(const char *text, int width_dots, char lines[BANNER_LINES_MAX][ERROR_TEXT_SIZE]) {
    int columns = MAX_OF(width_dots / FONT_WIDTH - 2, 1), count = 0;
    for (; *text && count < BANNER_LINES_MAX; count++) {
        int length = line_length(text, columns);
        text_format(lines[count], sizeof *lines, "%.*s", length, text);
        text += length + (text[length] == ' ');
    }
    return count;
}

/* The letters become smaller if they would cover more than a third of the screen. */
static void paint_banner(const struct instruments *instruments, struct screen_instruments *own,
                         struct rect screen, int scale) {
    if (!take_key(&own->banner_key, instruments->banner, 0, screen))
        return;
    char lines[BANNER_LINES_MAX][ERROR_TEXT_SIZE];
    int count = wrap(instruments->banner, screen.width_px / scale, lines);
    while (scale > 1 &&
           (count == BANNER_LINES_MAX || 3 * (count + 1) * FONT_HEIGHT * scale > screen.height_px))
        count = wrap(instruments->banner, screen.width_px / --scale, lines);
    canvas_clear(&own->banner, instruments->forgetter);
    if (count > 0)
        canvas_start(&own->banner, instruments->forgetter, screen.width_px,
                     (count + 1) * FONT_HEIGHT * scale, BANNER_COLOR);
    for (int i = 0; i < count; i++)
        canvas_write(&own->banner, FONT_WIDTH * scale, (2 * i + 1) * FONT_HEIGHT * scale / 2, scale,
                     BANNER_INK, lines[i]);
}

static void paint_hud(struct instruments *instruments, struct screen_instruments *own,
                      const struct screen_facts *facts, int scale) {
    int64_t now_ns = own->used_at_ns;
    if (!instruments->has_hud) {
        canvas_clear(&own->hud, instruments->forgetter);
        return;
    }
    if (now_ns >= instruments->temperature_due_ns) {
        instruments->temperature = sensors_temperature();
        instruments->temperature_due_ns = now_ns + TEMPERATURE_EVERY_NS;
    }
    /* A still picture is drawn again at each HUD_EVERY_NS, which may be a little less apart. */
    if (own->hud.pixels && now_ns - own->hud_painted_at_ns < HUD_EVERY_NS * 9 / 10)
        return;
    own->hud_painted_at_ns = now_ns;
    hud_paint(&own->hud, instruments->forgetter, scale, facts, instruments->temperature);
}

void instruments_compose(struct instruments *instruments, const struct screen_facts *facts,
                         int64_t time_ns, struct viewport *viewport,
                         struct composition *composition) {
    if (instruments->pattern != PATTERN_NONE) {
        *composition = (struct composition){.scenes[0].object = OBJECT_NONE};
        viewport->margin_percent = 0;
    }
    struct rect screen = {0};
    viewport_upright_size(viewport, &screen.width_px, &screen.height_px);
    int scale = canvas_scale_for(screen.width_px, screen.height_px);
    struct screen_instruments *own = find_screen(instruments, viewport->connector_id);
    own->used_at_ns = clock_now_ns();
    paint_pattern(instruments, own, facts, screen);
    paint_banner(instruments, own, screen, scale + 1);
    paint_hud(instruments, own, facts, scale);

    int64_t refresh = (time_ns + facts->period_ns / 2) / facts->period_ns;
    struct rect bar = pattern_bar(screen.width_px, screen.height_px, refresh);
    const struct overlay overlays[INSTRUMENTS_MAX] = {
        canvas_overlay(&own->pattern, (struct place){.area = screen}),
        canvas_overlay(&own->bar, (struct place){.area = bar}),
        canvas_overlay(&own->banner, (struct place){screen, ALIGN_START, ALIGN_END}),
        canvas_overlay(&own->hud, (struct place){screen, ALIGN_END, ALIGN_START})};
    memcpy(composition->instruments, overlays, sizeof overlays);
}
