/* The panel of display.hud. */
#pragma once

#include "base/sensors.h"
#include "display/frame_stats.h"
#include "instruments/canvas.h"

/* What the instruments say about one screen. */
struct screen_facts {
    char title[64]; /* its connector and its mode */
    const char *renderer;
    const char *quality;             /* the last step down, or NULL */
    const struct frame_stats *stats; /* NULL if there is no display */
    int64_t period_ns;               /* between two refreshes */
    int divisor;                     /* so many refreshes are meant to pass for each frame */
    bool is_moving;
};

void hud_paint(struct canvas *canvas, struct forgetter forgetter, int scale,
               const struct screen_facts *facts, struct temperature temperature);
