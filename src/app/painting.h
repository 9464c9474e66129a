/* The player's side of the display and of the library: all of its use of GL. */
#pragma once

#include "app/player.h"

struct painter painting_painter(struct player *player);
struct library_hooks painting_library_hooks(struct player *player);

/* Draws an output's last frame again, into an image of its mode's size. */
bool painting_capture(struct player *player, const struct output *output, struct image *image,
                      struct error *err);
