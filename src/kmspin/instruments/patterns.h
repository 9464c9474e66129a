/* The test patterns. docs/bring-up.md says what each should look like, and what its faults mean. */
#pragma once

#include "instruments/canvas.h"

/* The canvas is black, and has the screen's size. title says which screen this is. */
void pattern_paint(enum pattern pattern, struct canvas *canvas, const char *title);

/* The white bar of the motion pattern, which moves by the same whole number of pixels at each
 * refresh. */
struct rect pattern_bar(int width_px, int height_px, int64_t refresh);
