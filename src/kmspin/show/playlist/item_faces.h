/* Decides which picture goes on which face of an item's cube, and the cube's shape. */
#pragma once

#include "show/playlist/item.h"

/* Makes the item a cube. It finishes the settings, as their defaults depend on the pictures. */
void item_resolve_cube(const struct item_source *source, struct item_settings *settings,
                       struct item *item);

bool item_has_pinned_side(const struct item *item);

/* How long a picture should rest: for as long as it takes to read, or for a clip to play. */
double item_rest_s(const struct item *item, const struct catalog_picture *picture);

/* The caption to show with a picture, which may be NULL. */
const char *item_caption_of(const struct item *item, const struct catalog_picture *picture);
