/* A small bitmap font for ASCII, so that the instruments need no helper and no font file. */
#pragma once

#include <stdbool.h>

/* A character's cell, which includes the space around it. */
#define FONT_WIDTH 6
#define FONT_HEIGHT 11

/* Any byte that is not a printable ASCII character is drawn as a box. */
bool font_has_ink(char character, int x, int y);
