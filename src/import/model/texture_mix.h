/* Combines the pixels of up to four of a model's images into one texture. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "model/draft.h"

/* Each source has the texture's size, or is NULL. */
void texture_mix(const struct draft_texture *texture, GdkPixbuf *const sources[4],
                 struct image out);

/* Converts a diffuse and a specular colour to the closest base colour, and returns the metalness.
 * All colours are linear. */
float metal_from_specular(const float diffuse[3], const float specular[3], float base[3]);
