/* From the pixels of a model's images to those of one texture. */
#pragma once

#include <gdk-pixbuf/gdk-pixbuf.h>

#include "model/draft.h"

/* Each source has the texture's size, or is NULL. */
void texture_mix(const struct draft_texture *texture, GdkPixbuf *const sources[4],
                 struct image out);

/* The base colour and metal that look most like a diffuse and a specular colour. All are linear. */
float metal_from_specular(const float diffuse[3], const float specular[3], float base[3]);
