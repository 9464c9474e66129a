/* An opaque picture that kmspin paints by itself, to be shown pixel for pixel. */
#pragma once

#include "flat/picture.h"
#include "instruments/font.h"
#include "scene/composition.h"

/* A zeroed struct is no picture. */
struct canvas {
    struct picture picture;
    uint8_t *pixels;
};

/* Drops the GPU's copy of a picture. */
struct forgetter {
    void *context;
    void (*forget)(void *context, const struct picture *picture);
};

/* Starts a new picture, of one colour. Colours are 0xRRGGBB. If there is no memory, the canvas has
 * no picture, and painting on it does nothing. */
void canvas_start(struct canvas *canvas, struct forgetter forgetter, int width_px, int height_px,
                  uint32_t color);
void canvas_clear(struct canvas *canvas, struct forgetter forgetter);

/* These leave out whatever lies outside the canvas. */
void canvas_fill(struct canvas *canvas, struct rect rect, uint32_t color);
void canvas_write(struct canvas *canvas, int left_px, int top_px, int scale, uint32_t color,
                  const char *text);

/* Writes white text on a black plate. */
void canvas_label(struct canvas *canvas, struct place place, int scale, const char *text);

/* How many pixels a dot of the font should cover, to be read on a screen of this size. */
int canvas_scale_for(int width_px, int height_px);

struct overlay canvas_overlay(const struct canvas *canvas, struct place place);
